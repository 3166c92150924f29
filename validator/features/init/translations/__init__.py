"""Finds a game's translations, and the placeholders and markup that they use."""

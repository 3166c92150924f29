"""Writes a game's model as C#. `runtime/` holds the code that is the same for every game."""

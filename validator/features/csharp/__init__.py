"""Writes the code with which a game reads its data: a contract becomes a model of types, and that becomes C#."""

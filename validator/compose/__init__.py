"""Lays the source files over each other, which gives the documents that the game ends up with."""

"""Decides which files are the data, how they are layered, and which of them share a schema."""

"""Finds the tables in the shapes, and the fields that name an entry, a parent or a file."""

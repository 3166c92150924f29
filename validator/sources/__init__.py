"""Picks and reads the files that a contract asks for."""

"""Loads a contract and refuses one that would check less than it seems to."""

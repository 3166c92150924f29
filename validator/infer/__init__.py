"""`gamedata init`: a first contract from the data that a game already has."""

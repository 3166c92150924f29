"""`gamedata texts`: a translator's check of one file."""

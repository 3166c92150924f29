"""JSON as games write it: perhaps with comments and trailing commas."""

"""The values that the game ends up with, each with its schema, its name and the file that wrote it."""

"""File formats: each one parses bytes, finds a value in the text, and applies edits to it."""

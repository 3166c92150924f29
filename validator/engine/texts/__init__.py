"""Translations: what their files hold, and how each compares with its source text. Nothing here opens a file."""

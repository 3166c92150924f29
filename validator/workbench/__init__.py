"""Looks at the data as tables, and changes it without touching a byte that need not change."""

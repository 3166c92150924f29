"""Seeing and changing tables: `show`, `edit` and workbooks."""

"""Exports tables to a workbook, and imports what a designer changed there."""

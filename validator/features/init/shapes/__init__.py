"""Describes the values in a group of files: records, maps, unions and lists."""

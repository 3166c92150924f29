"""One module for each of our schema keywords, found through `table.py`. `standard/` explains JSON Schema's own."""

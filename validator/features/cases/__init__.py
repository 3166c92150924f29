"""A contract's own tests: edits to good data, and every finding that they must give."""

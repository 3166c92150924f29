"""Says in a designer's words why a value fails JSON Schema's own keywords."""

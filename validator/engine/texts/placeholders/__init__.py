"""The syntaxes of placeholders, each in a module of its own."""

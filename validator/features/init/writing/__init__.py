"""Turns what was inferred into the text of schemas and of `contract.toml`."""

"""Turns what was inferred into the text of schemas, of `contract.toml` and of the evidence."""

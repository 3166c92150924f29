"""Finishes a merge that git stopped, by entry and field where git goes by lines."""

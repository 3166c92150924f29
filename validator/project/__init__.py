"""A project on disk: its settings, and the way from them to a report."""

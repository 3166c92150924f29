"""Driftlands' rules, one module for each stage. A docstring is the rule's manual page, and its examples are run."""

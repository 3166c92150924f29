"""Reads old versions straight from git's objects, so that the work tree and the index are never touched."""

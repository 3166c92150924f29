"""JSON Schemas as a graph that can be walked beside the data."""

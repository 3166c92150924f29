"""Changes to the finished data, turned into new contents for the files that wrote it."""

"""`gamedata build`: the finished data, written to a folder."""

"""The formats of `gamedata diff`."""

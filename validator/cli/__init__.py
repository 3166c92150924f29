"""The `gamedata` command."""

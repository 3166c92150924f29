"""All that `check` and boot need. It knows no game, writes no file and prints nothing."""

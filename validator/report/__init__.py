"""One module for each output format, and the pieces that they share. None of them knows a game's rules."""

"""One module for each output format. None of them knows a rule."""

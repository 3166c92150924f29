"""The pure validation: it opens no file and prints nothing."""

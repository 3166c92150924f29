"""What CI asks beyond a plain check."""

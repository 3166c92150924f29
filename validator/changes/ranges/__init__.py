"""What a number can be: found by trying other values in the real validation."""

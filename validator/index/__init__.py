"""The entries that the data defines, and the references to them."""

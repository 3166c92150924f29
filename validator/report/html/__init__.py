"""Self-contained pages: no network, and every word from a user's file escaped."""

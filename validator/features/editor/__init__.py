"""What an editor asks of the data, with no protocol in it."""

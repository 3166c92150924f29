"""The language server: the protocol around `editor`."""

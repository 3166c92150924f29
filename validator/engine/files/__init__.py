"""Where files come from: the disk, folders and the globs that pick from them."""

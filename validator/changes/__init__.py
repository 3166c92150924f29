"""All that compares or changes data: equality, alignment, comparison, three-way merge, drafts and renames."""

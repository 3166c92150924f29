"""What changed between two versions of the data, and what that breaks."""

"""What is built on a validation. No feature imports another."""

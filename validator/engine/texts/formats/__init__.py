"""The formats that only translations have."""

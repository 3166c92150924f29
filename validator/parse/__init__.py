"""From bytes to a document that knows its values, its faults and where they are."""

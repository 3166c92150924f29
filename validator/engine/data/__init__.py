"""The data as rules and keywords see it: values that know their place, entries, and the index of references."""

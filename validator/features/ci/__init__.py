"""The gate that a change must pass, and the diff that it judges."""

"""`gamedata init --update`: adds to a contract what the data has gained, and keeps all that people wrote."""

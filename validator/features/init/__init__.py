"""`gamedata init`: a first contract from the data that a game already has.

`files` decides which files are data and which share a schema, and `translations` which are texts. `shapes` describes
the data's values, `links` finds the tables and what refers to them, and `writing` turns all that into text. `trial`
then checks the data against the result.

Each guess is a function whose name begins with `why_`. It returns its reason, which goes into the evidence file, or
None if the guess does not hold.
"""

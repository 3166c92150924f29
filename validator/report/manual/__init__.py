"""The manual page of every rule. `explain`, SARIF and the rule reference all show this one text."""

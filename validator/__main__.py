"""`python -m validator` is the `gamedata` command."""

from validator.cli.app import main

main()

from validator.cli.app import main

main()

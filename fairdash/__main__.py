from fairdash.cli.main import main

main()

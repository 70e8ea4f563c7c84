from leafkey.cli import main

main()

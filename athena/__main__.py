from athena.cli import main

main()

from aside.cli import main

main()

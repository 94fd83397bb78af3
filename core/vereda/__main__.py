from vereda.cli import main

main()

from keygist.cli.main import main

main()

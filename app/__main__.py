from portwire.cli import main

main()

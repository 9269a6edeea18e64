from airparade.cli import main

main()

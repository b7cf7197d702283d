from inbound.cli.main import main

main(prog_name="inbound")

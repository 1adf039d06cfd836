from id3core.cli import main

main(prog_name="id3core")

"""Lets ``python -m alcs_cdtm`` stand for the command."""

from alcs_cdtm.cli import main

main(prog_name="alcs-cdtm")

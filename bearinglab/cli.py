"""The ``bearinglab`` command and its options. Subcommands load late, so --help is quick."""

import argparse
import atexit
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

COMMANDS = {
    "diagnose": "Say which part of a bearing is damaged, from vibration recordings.",
    "trend": "Say whether a machine is getting worse, from its recordings over time.",
    "reproduce": "Compute a table of the book and print it beside the published one.",
    "data": "Download the recordings that the book uses, and verify those already there.",
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bearinglab", description="Rolling-bearing diagnosis.")
    subparser = parser.add_subparsers(dest="command", required=True).add_parser
    diagnose, trend, reproduce, data = (
        subparser(name, help=summary, description=summary) for name, summary in COMMANDS.items()
    )
    add = diagnose.add_argument
    add("files", nargs="*", metavar="FILE", help="recordings in any format that bl.read opens")
    add("--demo", action="store_true", help="diagnose a simulated recording instead")
    add("--tacho", metavar="CHANNEL", help="take the speed from this channel's pulses")
    add("--pulses-per-turn", type=int, default=1, help="of the tachometer (default: 1)")
    _add_recording_options(diagnose)

    add = trend.add_argument
    add("files", nargs="+", type=Path, metavar="FILE_OR_FOLDER", help="one machine's recordings")
    add("--order", choices=["name", "modified", "given"], help="what gives the time order")
    add("--baseline", type=int, default=10, help="the first recordings, taken as sound (10)")
    _add_recording_options(trend)

    choice = reproduce.add_mutually_exclusive_group(required=True)
    choice.add_argument("id", nargs="?", help="the table, such as vmd-table-4")
    choice.add_argument("--list", action="store_true", help="print every id, one a line")
    reproduce.add_argument("--json", action="store_true", help="print one JSON object")

    sets = "cwru, hit, uestc, mfpt, mfpt-field, ims, femto"
    data.add_argument("records", nargs="*", help=f"only these sets ({sets}) or CWRU numbers")
    return parser


def _add_recording_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--fs", type=float, help="sampling rate in Hz, unless the file gives it")
    add("--rpm", type=float, help="shaft speed to within 8%%, unless the file gives it")
    add("--channel", action="append", help="a name, or a position counted from 0; may be repeated")
    add("--json", action="store_true", help="print one JSON object a line")
    add("--report", type=Path, metavar="PAGE", help="also write one self-contained HTML page")
    add("--overwrite", action="store_true", help="let --report replace a page that exists")
    bearing = parser.add_argument_group("bearing", "By its name, its orders or its geometry.")
    add = bearing.add_argument
    add("--bearing", help="6205 or 6203")
    add("--bpfi", type=float, help="inner-race impacts a turn of the shaft")
    add("--bpfo", type=float, help="outer-race impacts a turn")
    add("--bsf", type=float, help="spins of a ball a turn: 2.357 for a 6205, not twice that")
    add("--balls", type=int, help="rolling elements in one row")
    add("--ball-diameter", type=float, help="in any unit")
    add("--pitch-diameter", type=float, help="in the same unit")
    add("--contact-angle", type=float, help="in degrees (default: 0)")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    atexit.register(gc.freeze)  # else Python ends by searching the libraries for garbage: 0.2 s
    try:
        return import_module(f"bearinglab.commands.{arguments.command}").run(arguments)
    except (OSError, ValueError) as error:
        print(f"bearinglab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("bearinglab: interrupted", file=sys.stderr)
        return 130

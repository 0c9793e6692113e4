"""Time the package against its peers, and print the full table.

With --page, also rewrite the short table in book/speed.md. Do that on an idle machine.
"""

import argparse
import importlib
import re
from pathlib import Path

from threadpoolctl import threadpool_limits
from timing import Row

RACES = ("vmd", "sifting", "entropy", "search", "spectra", "diagnosis")
PAGE = Path(__file__).parents[1] / "book" / "speed.md"
# Each method at the size that the book uses.
PAGE_JOBS = (
    "VMD, 2,048 samples",
    "EMD, 3,000 samples",
    "EEMD, 3,000 samples, 20 trials",
    "MPE, order 3, 2,048 samples",
    "MSE, 2,048 samples",
    "MFE, 2,048 samples",
    "PSO-SVM, 240 rows",
    "PSO-LSSVM, 240 rows",
    "Kurtogram, 120,000 samples",
    "Spectral coherence, 12,000 samples",
)


def rounded(value: float, digits: int = 2) -> str:
    return f"{float(f'{value:.{digits}g}'):,g}"


def spread(row: Row) -> str:
    return f"{rounded(min(row.ratios))} to {rounded(max(row.ratios))}" if row.ratios[1:] else "–"


def print_races(names: list[str]) -> list[Row]:
    suites, rows = [importlib.import_module(name) for name in names], []
    print("| Job | Ours (ms) | Fastest peer (ms) | Ratio | By input | Target | Same work? |")
    print("|---|--:|--:|--:|--:|--:|---|")
    with threadpool_limits(1):
        for row in (row for suite in suites for row in suite.rows()):
            ratio = float(row.peer_ms / row.ours_ms)
            target = f"{row.target:.3g}{' (missed)' * (ratio < row.target)}" if row.target else "–"
            times = rounded(row.ours_ms, 3), f"{row.peer} {rounded(row.peer_ms, 3)}"
            cells = row.job, *times, rounded(ratio, 3), spread(row), target, row.agreement
            print("|", " | ".join(cells), "|", flush=True)
            rows.append(row)
    return rows


def print_interfaces() -> None:
    print("\n| Job | Measured | Budget |\n|---|--:|--:|")
    for cells in importlib.import_module("interfaces").rows():
        print("|", " | ".join(cells), "|", flush=True)


def write_page(rows: list[Row]) -> None:
    table = "| Job | Our time | Fastest peer | Times faster | Worst to best input |\n"
    table += "|---|--:|---|--:|--:|\n"
    for row in map({row.job: row for row in rows}.__getitem__, PAGE_JOBS):
        ratio = rounded(row.peer_ms / row.ours_ms)
        table += (
            f"| {row.job} | {rounded(row.ours_ms)} ms | {row.peer} | {ratio} | {spread(row)} |\n"
        )
    page, found = re.subn(r"(?m)^\| Job \|.*\n(\|.*\n)*", table, PAGE.read_text("utf-8"))
    if found != 1:
        raise SystemExit(f"{PAGE} must hold one table that starts with '| Job |'.")
    PAGE.write_text(page, "utf-8")


if __name__ == "__main__":
    known = (*RACES, "interfaces")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(known)}; by default, all")
    parser.add_argument("--page", action="store_true", help="rewrite the table in book/speed.md")
    arguments = parser.parse_args()
    chosen = arguments.suites or known
    if not set(chosen) <= set(known):
        parser.error(f"the suites are {', '.join(known)}")
    if arguments.page and not set(RACES) <= set(chosen):
        parser.error("--page needs every race; name no suite")
    if races := [name for name in chosen if name in RACES]:
        rows = print_races(races)
    if arguments.page:
        write_page(rows)
    if "interfaces" in chosen:
        print_interfaces()

"""Columns of numbers in text, under whatever titles and header stand above them."""

import csv
import io
import json
import re
from array import array
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice, zip_longest
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from bearinglab._checks import Array
from bearinglab.files.contents import BLOCK, Column, Contents, Unreadable

HEAD = 2**16  # characters from which the layout is judged
WIDE = 256  # a line of more numbers than this, and than there are lines, is one signal
_CLOCK = r"(?:\d+:)?(\d+):(\d+(?:[.,]\d+)?)"
_CELL: Any = re.compile(  # its kinds: number, timestamp, spoilt number, empty, words
    r"(?is)(?P<n>[-+−]?(\d+([.,]\d+|\.)?|[.,]\d+)(e[-+]?\d+)?)"
    rf"|(?P<t>([-\w/., ]{{0,24}}\w[ T_])?{_CLOCK} ?([AP]M|Z|UTC|[-+:][\d:]+)?)"
    r"|(?P<s>[-+]?(nan|inf(inity)?)|#?n/?a|#\S+[!?]|null|none|over(load|flow|range)"
    r"|[<>~]\s?-?\d+[.,]?\d*|[-+(－]?\d+([.,]\d+[^.]{1,8}|．\d+))|(?P<e>)|(?P<w>.*)"
)
_UNIT = re.compile(r"(?i)[(\[].*|[mnuµμ\ufffd]?(s|secs?|g|v|volts?|m/s.{0,2})|\w*seconds?")


def read_text(open_bytes: Callable[[], Any], block: int = 16 * BLOCK) -> Contents:
    """The first ``block`` characters of a table. The rest are read on demand."""
    with open_bytes() as file:
        encoding = json.detect_encoding(file.read(4))  # UTF-8, -16 or -32

    def open_text() -> io.TextIOWrapper:
        # Numbers are the same bytes in every code page; at worst a letter of a name is lost.
        return io.TextIOWrapper(open_bytes(), encoding, errors="replace")

    with open_text() as file:
        head = file.read(HEAD) + file.readline()
        lines = head.rstrip().split("\n")
        body = [line[:4096] for line in lines[len(lines) // 2 :: len(lines) // 12 | 1]]
        mark = _separator(body, head)
        width = _kinds(max(lines, key=len), mark).count("n")
        if width > WIDE and len(lines := [*lines, *islice(file, width)]) < width:
            rows = [_split(line, mark) for line in lines]
            upright = zip_longest(*(row for row in rows if len(row) > WIDE), fillvalue="")
            titles = ([" ".join(row)] for row in rows if len(row) <= WIDE)
            text = "".join(";".join(cells) + ";\n" for cells in chain(titles, upright))
            return read_text(lambda: io.BytesIO(text.encode()))
    first, kinds = _first_row(lines, body, mark)
    names = _names(lines[:first], mark, len(kinds))
    kinds, breaks = kinds.ljust(len(names), "e"), array("q")
    # Words in this column mark a line as no data. LabVIEW's are in the first, even if it is unused.
    lead = 0 if head.startswith("LabVIEW") else len(kinds) - len(kinds.lstrip("ew"))

    def place(row: int) -> str:
        line = first + row + bisect(breaks, row)
        with open_text() as file:
            return f"line {line + 1} ({next(islice(file, line, None), '').strip()[:60]!r})"

    def blocks() -> Iterator[list[Array]]:
        with open_text() as file:
            done, _ = 0, [*islice(file, first)]
            while text := file.read(block) + file.readline():
                columns, passed = _parse(text, mark, kinds, lead)
                breaks.extend(done + passed - np.arange(passed.size))
                if (stray := np.flatnonzero(~np.isnan(columns[len(kinds) :]))).size:
                    raise Unreadable(f"{place(done + stray[0])} has more numbers than the rest.")
                done += columns[0].size
                yield columns[: len(kinds)]

    contents = Contents(more=(more := blocks()))
    for name, kind, values in zip(names, kinds, next(more), strict=True):
        values = values[:0] if kind in "ew" else values
        contents.columns.append(Column(name, values, kind == "t", place, breaks))
    for line in lines[:first]:
        fact = line if re.search("[:=]", line) else "\t".join(_split(line, mark))
        contents.facts.append(("", fact, f"the line {' '.join(line.strip(',; ').split())[:60]!r}"))
    if first and re.search(r"^\W*(\d|$)|\d\W\d", lines[first - 1]):  # it may have been a sample
        contents.notes.append(f"Line {first} ({lines[first - 1][:60]!r}) was not read as data.")
    return contents


def _split(line: str, mark: str) -> list[str]:
    line = line.expandtabs(1).strip() if mark == " " else line
    return [c.strip() for c in next(csv.reader([line], delimiter=mark, skipinitialspace=True), [])]


def _kind(cell: str) -> str:
    return _CELL.fullmatch(cell.strip()).lastgroup


def _kinds(line: str, mark: str) -> str:
    """One letter a cell, such as "tnn" for a timestamp and two numbers."""
    return "".join(map(_kind, _split(line, mark))).rstrip("e")


def _separator(body: list[str], head: str) -> str:
    """The mark that yields most numbers. The comma loses a tie, as it may be a decimal mark."""

    def numbers(mark: str) -> int:
        rows = [(line, _kinds(line, mark)) for line in body]
        rows = [r for r in rows if mark != " " or "w" not in r[1] or not re.search("[,;|\t]", r[0])]
        return sum(kinds.count("n") + kinds.count("t") for _, kinds in rows)

    mark = max([m for m in "\t;| ," if m in "".join(body)] or ["\t"], key=numbers)
    # "0,25" is one number or two. No whole number is written "-0" or "05", so those settle it.
    is_one = mark == "," and all(
        re.fullmatch(r"-?(0|[1-9]\d*)(,\d+)?([eE].*)?\s*|\D*", b) for b in body
    )
    return ";" if is_one and re.search(r"(?m)^(-0,|-?\d+,0)\d", head) else mark


def _first_row(lines: list[str], body: list[str], mark: str) -> tuple[int, str]:
    """How many lines precede the data, and the kinds of a usual row."""
    usual = Counter(k for line in body if re.search("[ns]", k := _kinds(line, mark)))
    if not usual or "\0" in "".join(lines[:-1]):
        raise Unreadable("it has no rows of numbers, and is in no other known format.")
    kinds = usual.most_common(1)[0][0]

    def is_data(line: str) -> bool:  # even if spoilt, so that it is reported and not skipped
        pairs = [a + b for a, b in zip(kinds, _kinds(line, mark), strict=False) if a in "nts"]
        return bool({"nn", "tt", "ns", "sn", "ss"} & set(pairs)) and pairs[0][1] != "w"

    first = next(k for k, line in enumerate(lines) if _kinds(line[:4096], mark).startswith(kinds))
    while first and is_data(lines[first - 1]):
        first -= 1
    # Whole numbers above fractions are a count or a rate, or the header 0, 1, 2 that pandas writes.
    top, *below = ([c for c in _split(line, mark) if c] for line in lines[first : first + 6])
    is_header = not first and top == [str(k) for k in range(len(top))]
    if below and (is_header or re.fullmatch(r"\d{4,}", lines[first].strip())):
        first += len(top) < len(below[0]) or all(re.search("[.,]", "".join(r)) for r in below)
    return first, kinds


def _names(titles: list[str], mark: str, width: int) -> list[str]:
    """The last title row if it is as wide as the data, or the last two if that one holds units."""
    rows: list[list[str]] = [[], []]
    for line in (line.lstrip("#% ") for line in titles if re.search(r"\w", line)):
        words = re.findall(r'"[^"]*"|[^\s,]+(?: [(\[].*?[)\]])?', line)  # each with its unit
        cells = [word.strip('"') for word in words] if mark == " " else _split(line, mark)
        rows.append(cells if len(cells) >= width and not re.search(r"[:=]\s*\d", cells[0]) else [])
    above, names = rows[-2:]
    if above and any(map(_UNIT.fullmatch, names)) and "time" not in "".join(names).lower():
        pairs = zip_longest(above, names, fillvalue="")
        names = [f"{a} ({unit.strip('()[]')})".removesuffix("()").strip() for a, unit in pairs]
    return names or [""] * width


def _parse(text: str, mark: str, kinds: str, lead: int) -> tuple[list[Array], np.ndarray]:
    """The columns of some lines, with one more if they are ragged, and which lines hold no data."""
    _, *usual, last = (len(re.split("[.,]", row)[-1]) for row in f"\n{text[-400:]}".split("\n"))
    if len(set(usual[1:])) == 1 and len(usual) > 5 and 0 < last < usual[1] and text[-1].isdigit():
        raise Unreadable("it ends in the middle of a number, so it was cut off. Copy it again.")
    text = text.replace("−", "-").replace(",", "," if mark == "," else ".")
    is_ragged = mark in ", " and text.count(mark) != text.count("\n") * (len(kinds) - 1)
    header = [str(k) for k in range(len(kinds) + is_ragged)]
    # pandas reports Ctrl-C in a decoder as a bad row, so it is given bytes and nothing to decode.
    read = io.BytesIO(f"{mark.join(header)}\n{text}".encode()).read
    table = pd.read_csv(
        SimpleNamespace(read=read, __iter__=None),
        sep=r"\s+" if mark == " " else mark,
        usecols=header,
        index_col=False,
        skipinitialspace=" " in text,  # it costs a third more time
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    columns = [*map(_numbers, (cells for _, cells in table.items()), kinds + "n")]
    passed = np.isnan(columns[lead])
    if not passed.any():
        return columns, np.empty(0, int)
    words = table[str(lead)][passed].dropna().map(lambda cell: _kind(str(cell)) in "ew")
    passed = table.isna().all(axis=1).to_numpy() | table.index.isin(words.index[words == 1])
    return [column[~passed] for column in columns], np.flatnonzero(passed)


def _numbers(cells: pd.Series, kind: str) -> Array:
    if kind == "t":  # the date is of no use, and 01/02 means two different days
        parts = cells.astype(str).str.replace(",", ".").str.extract(_CLOCK)
        return parts.astype(float).to_numpy() @ [60.0, 1.0]
    if cells.dtype.kind not in "iuf":
        cells = pd.to_numeric(cells.astype(str).str.replace(",", ".").str.strip(), errors="coerce")
    values = cells.to_numpy(np.float64)
    if np.count_nonzero(hundreds := np.abs(values) >= 100) > values.size / 10:
        fraction = values != values.round()  # among 987 and 654, 1.234 is a number of thousands
        if not fraction[hundreds | (np.abs(values) < 1)].any():
            return np.where(fraction, np.nan, values)
    return values

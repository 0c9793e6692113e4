"""``bearinglab data``"""

import argparse

from bearinglab._checks import as_choice
from bearinglab.data import cwru, datasets, download


def run(arguments: argparse.Namespace) -> int:
    sets = ["cwru", *datasets.SOURCES]
    wanted = arguments.records or sets
    numbers = [int(word) for word in wanted if word.isdecimal()]
    names = [as_choice(word.lower(), "a set", sets) for word in wanted if not word.isdecimal()]
    if "cwru" in names:
        numbers += cwru.book_records()
    if paths := {cwru.fetch(number) for number in numbers}:
        print(f"{len(paths)} CWRU records verified in {cwru.folder()}")
    for name, source in datasets.SOURCES.items():
        if name in names:
            paths = {datasets.fetch(name, record) for record in datasets.catalogue(name).index}
            folder = download.data_folder() / source["folder"]
            print(f"{len(paths)} {name} records verified in {folder}")
            print(f"  Cite: {source['citation']}\n  Licence: {source['licence']}")
    return 0

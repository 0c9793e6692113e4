"""``bearinglab reproduce``"""

import argparse
import json

from bearinglab._parallel import always_show_progress
from bearinglab.show.tables import comparison_text
from bearinglab.studies.catalogue import STUDIES, reproduce


def run(arguments: argparse.Namespace) -> int:
    if arguments.list:
        print(*STUDIES, sep="\n")
        return 0
    always_show_progress.set(True)
    comparison = reproduce(arguments.id)
    print(json.dumps(comparison.to_dict()) if arguments.json else comparison_text(comparison))
    return 0

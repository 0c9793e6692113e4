"""What the commands that read recordings share: the bearing, and the saving of a report."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from bearinglab.data.bearing import Bearing

BEARING_WAYS = "--bearing; or --bpfi and --bpfo; or --balls, --ball-diameter and --pitch-diameter"
SAME_SPEED = 0.01  # two stated speeds that differ by more than this fraction earn a remark


def given_bearing(arguments: argparse.Namespace) -> Bearing | None:
    """The bearing that the options describe, or None if they do not mention one."""
    ways = (
        [arguments.bearing],
        [arguments.bpfi, arguments.bpfo, arguments.bsf],
        [
            arguments.balls,
            arguments.ball_diameter,
            arguments.pitch_diameter,
            arguments.contact_angle,
        ],
    )
    match [way for way in ways if any(value is not None for value in way)]:
        case []:
            return None
        case [[name]]:
            return Bearing.named(name)
        case [[float(inner), float(outer), spin]]:
            return Bearing.from_orders(inner=inner, outer=outer, ball=spin and 2 * spin)
        case [[int(balls), float(ball), float(pitch), angle]]:
            return Bearing(
                n_balls=balls, ball_diameter=ball, pitch_diameter=pitch, contact_angle=angle or 0.0
            )
    raise ValueError(f"Describe the bearing in one way: {BEARING_WAYS}.")


def check_report(path: Path, recordings: Iterable[str | Path], *, overwrite: bool) -> None:
    """Refuse before any work is done, so that a slip of the hand costs nothing."""
    target = path.resolve()
    if target.is_dir() or not target.parent.is_dir():
        raise ValueError(f"--report must name a file in a folder that exists, but is {path}.")
    if not target.exists():
        return
    files = (Path(name).expanduser() for name in recordings)
    if any(file.exists() and target.samefile(file) for file in files):
        raise ValueError(f"The report would replace the recording {path}; choose another name.")
    is_page = target.suffix.lower() in {".html", ".htm"}
    if not target.is_file() or (target.stat().st_size and not (overwrite and is_page)):
        raise ValueError(f"{path} exists. Choose another name; --overwrite replaces an .html page.")


def save_report(path: Path, page: str) -> None:
    """Write beside the target and then rename, so that a failed write leaves the old page whole."""
    target = path.resolve()
    with TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        draft.write_text(page, encoding="utf-8", errors="replace")
        draft.replace(target)

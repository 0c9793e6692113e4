"""``bearinglab trend``"""

import argparse
import sys

from bearinglab._parallel import always_show_progress
from bearinglab.commands import options
from bearinglab.commands.time_order import in_time_order
from bearinglab.diagnosis.trend_files import findings, trend_of_files


def run(arguments: argparse.Namespace) -> int:
    bearing = options.given_bearing(arguments)
    paths, strays = in_time_order(arguments.files, arguments.order)
    if arguments.report:
        options.check_report(arguments.report, paths, overwrite=arguments.overwrite)
    always_show_progress.set(len(paths) > 20)
    settings = {key: getattr(arguments, key) for key in ("fs", "rpm", "baseline")}
    table = trend_of_files(paths, channels=arguments.channel, bearing=bearing, **settings)

    names = [path.name for path in paths]
    shown = ", ".join(names if len(names) < 13 else [*names[:3], "...", *names[-2:]])
    order = arguments.order or "name"
    notes = [f"{len(paths)} files, numbered from 0 in this order (--order {order}): {shown}"]
    stated = table.rpm.dropna().median()
    rpm = arguments.rpm or stated
    speed = f"{rpm:g} rpm" if rpm > 0 else "no speed"
    notes += [f"{table.fs.median():g} Hz; {speed}; {bearing or 'no bearing'}."]
    if strays:
        notes += [f"Left out, being unlike the rest: {len(strays)}, such as {strays[0].name}."]
    if abs(stated / rpm - 1) > options.SAME_SPEED:
        notes += [f"The files say {stated:g} rpm, but --rpm was used."]
    headline, sensors = findings(table)
    lines = [*notes, headline]
    for sensor in sensors:
        lines += ["", f"{sensor['title']}: {sensor['state']}"]
        lines += [f"  {label + ':':<15}{fact}" for label, fact in sensor["facts"]]
    text = "\n".join(line if line.isprintable() else ascii(line) for line in lines)
    print(text, file=sys.stderr if arguments.json else sys.stdout)
    if arguments.json:
        print(table.to_json(orient="records", lines=True, double_precision=15), end="")
    if arguments.report:
        from bearinglab.show.trend_report import trend_page

        options.save_report(arguments.report, trend_page(headline, sensors, notes))
    return int(all(sensor["state"] == "unusable" for sensor in sensors))

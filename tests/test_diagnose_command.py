import json
import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy.io import savemat, wavfile

import bearinglab as bl
from bearinglab.cli import main

MACHINE = ["--rpm", "1772", "--bearing", "6205"]


@pytest.fixture
def pump(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x = bl.simulate(faults={"outer": 0.5}).signal
    wavfile.write("pump.wav", 12_000, x.astype("f4"))
    return x


def test_the_demo_says_that_it_is_simulated(capsys):
    assert main(["diagnose", "--demo", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["verdict"] == "inner" and "simulated" in result["file"]


def test_a_bad_file_fails_the_run_but_not_the_others(pump, capsys):
    assert main(["diagnose", "absent.csv", "pump.wav", *MACHINE, "--json"]) == 1
    out, err = capsys.readouterr()
    results = [(line["file"], line["verdict"]) for line in map(json.loads, out.splitlines())]
    assert results == [("absent.csv", None), ("pump.wav", "outer")]
    assert "absent.csv" in err


def test_geometry_can_be_given_in_full(pump, capsys):
    geometry = ["--balls", "9", "--ball-diameter", "7.94", "--pitch-diameter", "39.04"]
    assert main(["diagnose", "pump.wav", "--rpm", "1772", *geometry]) == 0
    assert capsys.readouterr().out.startswith("pump.wav: outer.")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--bearing", "6205"], "--rpm"),
        (["--rpm", "1772"], "--bearing"),
        (["--rpm", "1772", "--balls", "9"], "--pitch-diameter"),
        ([*MACHINE, "--fs", "48000"], "12,?000"),
    ],
)
def test_what_is_missing_or_conflicts_is_named(pump, capsys, options, cause):
    assert main(["diagnose", "pump.wav", *options]) == 1
    assert re.search(cause, capsys.readouterr().err)


def test_the_report_stands_alone_and_keeps_names_as_text(pump, tmp_path):
    name, column = "a&amp;b $x_{$.csv", "<script>alert(1)</script>"
    rows = np.column_stack([np.arange(pump.size) / 12_000, pump])
    np.savetxt(name, rows, delimiter=",", header=f"time_s,{column}", comments="")
    assert main(["diagnose", name, *MACHINE, "--report", "out.html"]) == 0
    page = BeautifulSoup((tmp_path / "out.html").read_bytes(), "html.parser")
    assert page.h2.text == f"{name}, channel {column}" and "Verdict: outer" in page.text
    assert not page.select("script, link")
    assert [image["src"][:14] for image in page.select("img")] == ["data:image/png"]


@pytest.mark.parametrize(
    "options", [["pump.wav", "--overwrite"], ["notes.txt", "--overwrite"], ["old.html"]]
)
def test_a_report_replaces_nothing_by_accident(pump, tmp_path, options):
    for name in ("notes.txt", "old.html"):
        (tmp_path / name).write_text("mine")
    before = (tmp_path / options[0]).read_bytes()
    assert main(["diagnose", "pump.wav", *MACHINE, "--report", *options]) == 1
    assert (tmp_path / options[0]).read_bytes() == before


def save(name, **columns):
    time = np.arange(len(next(iter(columns.values())))) / 12_000
    pd.DataFrame({"time_s": time} | columns).to_csv(name, index=False)


def test_catalogue_orders_stand_for_a_bearing(pump, capsys):
    races = ["diagnose", "pump.wav", "--rpm", "1772", "--bpfi", "5.415", "--bpfo", "3.585"]
    assert main([*races, "--bsf", "2.357", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["verdict"] == "outer"
    assert result["evidence"]["ball"]["expected"] == pytest.approx(4.714 * 1772 / 60, rel=0.002)
    assert main([*races, "--bsf", "4.714"]) == 1
    assert "twice the BSF" in capsys.readouterr().err


def test_every_output_says_what_was_used_and_where_it_came_from(pump, tmp_path, capsys):
    save("a.csv", fan=pump)
    assert main(["diagnose", "a.csv", *MACHINE, "--report", "out.html"]) == 0
    page = BeautifulSoup((tmp_path / "out.html").read_bytes(), "html.parser").text
    for text in (capsys.readouterr().out, page):
        for fact in ("fan", "12000 Hz (from the time", "1772 rpm (given)", f"{pump.std():.3g}"):
            assert fact in text
        assert "kurtosis" in text.lower()
    main(["diagnose", "a.csv", *MACHINE, "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["channel"], result["origins"]["rpm"]) == ("fan", "given")
    assert result["rms"] == pytest.approx(pump.std()) and result["rpm_confirmed"]


def test_each_channel_is_diagnosed_and_the_loudest_named(pump, capsys):
    save("a.csv", far=pump / 4, near=pump, quiet=bl.simulate().signal)
    channels = ["--channel", "far", "--channel", "near", "--channel", "quiet"]
    assert main(["diagnose", "a.csv", *MACHINE, *channels, "--json"]) == 0
    results = list(map(json.loads, capsys.readouterr().out.splitlines()))
    verdicts = {result["channel"]: result["verdict"] for result in results}
    assert verdicts == {"far": "outer", "near": "outer", "quiet": "none"}
    assert "'near' hears the outer race loudest, 4.0 times" in results[0]["loudest"][0]


def test_a_files_own_speed_is_not_overridden_in_silence(pump, capsys):
    np.savez("a.npz", x=pump, fs=12_000, rpm=1772)
    assert main(["diagnose", "a.npz", "--rpm", "1500", "--bearing", "6205-2RS"]) == 0
    out = capsys.readouterr().out
    assert "inconclusive" in out and "is 1772 rpm; the search began at 1500 rpm (given)" in out


def test_a_tachometer_gives_the_speed_of_a_run_up(pump, capsys):
    run = {"faults": {"inner": 1.0}, "rpm": [900, 1800], "duration": 4}
    save("a.csv", key=bl.simulate(**run, channel="tacho").signal, acc=bl.simulate(**run).signal)
    assert main(["diagnose", "a.csv", "--tacho", "key", "--bearing", "6205", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["channel"], result["verdict"]) == ("acc", "inner")
    assert result["rpm"] == pytest.approx(1350, rel=0.005)


@pytest.mark.parametrize(("others", "cause"), [("", "no other signal"), ("xy", "('x'), 3 ('y')")])
def test_the_vibration_beside_a_tachometer_is_not_guessed(others, cause, pump, capsys):
    signals = {name: bl.simulate(rng=seed).signal for seed, name in enumerate(others)}
    save("a.csv", key=bl.simulate(channel="tacho").signal, **signals)
    assert main(["diagnose", "a.csv", "--tacho", "key", "--bearing", "6205"]) == 1
    assert cause in capsys.readouterr().err


def test_each_channel_starts_from_its_own_stated_speed(pump, capsys):
    speeds = {"motor": 1480.0, "fan": 900.0}
    shafts = {name: {"x": bl.simulate(rpm=rpm).signal, "rpm": rpm} for name, rpm in speeds.items()}
    savemat("a.mat", shafts | {"fs": 12_000.0})
    channels = ["--channel", "motor.x", "--channel", "fan.x"]
    assert main(["diagnose", "a.mat", *channels, "--bearing", "6205", "--json"]) == 0
    results = map(json.loads, capsys.readouterr().out.splitlines())
    assert [result["given_rpm"] for result in results] == [1480, 900]


def test_many_files_keep_their_order_and_show_progress(pump, capsys):
    names = ["pump.wav", "absent.wav"] * 4
    assert main(["diagnose", *names, *MACHINE, "--json"]) == 1
    out, err = capsys.readouterr()
    assert [json.loads(line)["file"] for line in out.splitlines()] == names
    assert "8/8" in err


def test_a_link_does_not_let_a_report_replace_another_kind_of_file(pump, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "out.html").symlink_to("notes.txt")
    assert main(["diagnose", "pump.wav", *MACHINE, "--report", "out.html", "--overwrite"]) == 1
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_failed_write_leaves_the_old_report_whole(pump, tmp_path, monkeypatch):
    (tmp_path / "out.html").write_text("old")

    def fill_the_disk(path, *args, **kwargs):
        path.write_bytes(b"<")
        raise OSError("No space left on device")

    monkeypatch.setattr(type(tmp_path), "write_text", fill_the_disk)
    assert main(["diagnose", "pump.wav", *MACHINE, "--report", "out.html", "--overwrite"]) == 1
    assert (tmp_path / "out.html").read_text() == "old"

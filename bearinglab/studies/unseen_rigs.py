"""Every method on each rig in turn, with that rig left out of all fitting."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.signal import resample_poly
from scipy.special import ndtr
from sklearn.linear_model import LogisticRegression

from bearinglab._checks import Array
from bearinglab._parallel import parallel_map
from bearinglab.data import cwru, datasets
from bearinglab.data.bearing import FAULTS
from bearinglab.data.recording import Recording
from bearinglab.diagnosis.procedure import examine
from bearinglab.diagnosis.verdict import Findings, Thresholds, decide
from bearinglab.features.line_heights import LineHeights
from bearinglab.studies.cache import cached
from bearinglab.studies.comparison import Measurements
from bearinglab.studies.experiment import COMMON_BAND, band_limit, fit_seeded, scaled
from bearinglab.studies.rsgwpt_paper import RSGWPTExperiment
from bearinglab.studies.vmd_paper import VMDExperiment

Examined = tuple[str, tuple[str, ...], Findings]  # the rig, the damaged parts, what was found

CLASSIFIERS = ("VMD-MPE", "RSGWPT-EEMD", "RMS-kurtosis", "line heights")
COMMON_RATE, N_WINDOWS = 12_000, 3
IMS_SOUND, IMS_DAMAGED = (0, 499), (604, 980)  # snapshots; between them the damage is emerging
WRONG_COST = 10  # naming a sound part is as bad as missing ten damaged ones
BLUR = 0.15  # a strength repeats to about 15%, so a near miss counts in part


def recordings() -> pd.DataFrame:
    """The labelled recordings of five rigs: ``rig``, ``record``, ``channel`` and ``label``.

    CWRU's are read at the damaged end, and at both ends if healthy. IMS gives every fifth of our
    snapshots of its first bearing. UESTC's ball files, which show race lines alone, are left out.
    """
    rows = [
        ("cwru", record, end, row.fault)
        for record, row in cwru.catalogue().loc[cwru.book_records()].iterrows()
        for end in (["DE", "FE"] if row.fault == "healthy" else [row.fault_end])
    ]
    for rig in ("hit", "uestc", "mfpt"):
        labels = datasets.catalogue(rig).label
        rows += [(rig, record, None, label) for record, label in labels[labels != "ball"].items()]
    snapshots = datasets.catalogue("ims").snapshot
    for label, span in {"healthy": IMS_SOUND, "outer": IMS_DAMAGED}.items():
        records = snapshots.index[snapshots.between(*span)]
        rows += [("ims", record, 1, label) for record in records[::5]]
    return pd.DataFrame(rows, columns=["rig", "record", "channel", "label"], dtype=object)


def load(rig: str, record: int | str, channel: int | str | None) -> Recording:
    """The recording behind a row of :func:`recordings`."""
    if rig == "cwru":
        return cwru.load(int(record), channel=str(channel))
    return datasets.load(rig, str(record), channel=channel)


def fit_thresholds(left_out: str | None = None) -> Thresholds:
    """The diagnosis's two thresholds that cost least on all the rigs, or all but ``left_out``.

    ``strong`` is fitted to each recording's strongest fault family, and ``faint`` to the next one
    where that passes. Sums of two recordings from one rig supply the true second faults.
    """
    return _fitted(_examined(), left_out)


def _fitted(examined: list[Examined], left_out: str | None) -> Thresholds:
    firsts, seconds = [], []
    for rig, truth, found in examined:
        ranked = sorted(zip(_strengths(found), FAULTS, strict=True), reverse=True)
        first, second, _ = ((strength, fault in truth) for strength, fault in ranked)
        if rig != left_out:
            firsts += [first] * (len(truth) < 2)
            seconds.append((first[0], second))
    strong = _cheapest(firsts)
    return Thresholds(strong, min(strong, _cheapest([s for lead, s in seconds if lead >= strong])))


def _cheapest(cases: list[tuple[float, bool]]) -> float:
    """The threshold that costs least, given families' strengths and whether each was damage."""
    strengths, damaged = np.transpose(cases)
    thresholds = np.arange(2, 41) / 20
    named = ndtr(np.log((strengths + 1e-9) / thresholds[:, None]) / BLUR)
    return float(thresholds[np.where(damaged, 1 - named, WRONG_COST * named).sum(axis=1).argmin()])


def diagnoses(*, left_out: bool = True) -> pd.DataFrame:
    """:func:`recordings` with each ``verdict``, the parts ``named``, and the ``outcome``.

    The outcome is right, wrong (a sound part is named), inconclusive or missed. Each rig gets the
    thresholds fitted without it, unless ``left_out`` is false. ``inner``, ``outer`` and ``ball``
    are strengths, and ``slip`` is how far the strongest lies above its order, as a fraction.
    """
    table, examined, rows = recordings(), _examined(), []
    fitted = {rig: _fitted(examined, rig if left_out else None) for rig in table.rig.unique()}
    for rig, truth, found in examined[: len(table)]:
        result = decide(found, fitted[rig])
        outcome = "right" if result.faults == truth else "wrong" if result.faults else "missed"
        outcome = "inconclusive" if result.verdict == "inconclusive" else outcome
        named = " + ".join(result.faults) or "healthy"
        case = next(iter(result.evidence.values()))
        slip = case.order / found.orders[case.fault] - 1
        rows.append((result.verdict, named, outcome, slip, *_strengths(found)))
    return table.join(pd.DataFrame(rows, columns=["verdict", "named", "outcome", "slip", *FAULTS]))


@cached
def _examined() -> list[Examined]:
    """Each of the :func:`recordings`, and then some sums of two."""
    table = recordings()
    jobs = [[row] for row in table.itertuples(index=False, name=None)]
    rpm = table.apply(lambda row: _nominal_rpm(row.rig, row.record), axis=1)
    for _, alike in table.groupby(["rig", rpm, table.channel.astype(str)]):
        by_fault = [list(alike[alike.label == fault].itertuples(False, None)) for fault in FAULTS]
        for some, others in combinations(by_fault, 2):
            jobs += map(list, zip(some, others[::-1], strict=False))
    return list(parallel_map(_examine_sum, jobs, label="Rigs"))


def _nominal_rpm(rig: str, record: int | str) -> float:
    return (cwru.catalogue().nominal_rpm if rig == "cwru" else datasets.catalogue(rig).rpm)[record]


def _examine_sum(rows: Sequence[tuple]) -> Examined:
    first, *_ = parts = [load(*row[:3]) for row in rows]
    assert first.rpm and first.bearing
    size = min(rec.signal.size for rec in parts)
    x = sum(rec.signal[:size] / rec.signal.std() for rec in parts)
    found, _ = examine(np.asarray(x), fs=first.fs, rpm=first.rpm, bearing=first.bearing)
    return rows[0][0], tuple(row[3] for row in rows if row[3] != "healthy"), found


def _strengths(found: Findings) -> list[float]:
    families = () if found.shaft.far else found.families
    return [max([0] + [c.strength for c in families if c.fault == f]) for f in FAULTS]


def _describe(row: tuple) -> list[Array]:
    """Each classifier's features of three windows, at the papers' rate and below 5 kHz."""
    rec = load(*row[:3])
    assert rec.rpm and rec.bearing
    rpm, bearing = rec.rpm, rec.bearing
    ratio = Fraction(COMMON_RATE / rec.fs).limit_denominator(1000)
    x = resample_poly(rec.signal - rec.signal.mean(), ratio.numerator, ratio.denominator)
    rec = band_limit(replace(rec, signal=x, fs=COMMON_RATE), max_frequency=COMMON_BAND)
    vmd = VMDExperiment.from_recordings({"": rec}, bearing=bearing, rpm=rpm, count=N_WINDOWS)
    rsgwpt = replace(RSGWPTExperiment.from_recordings({"": rec}, count=N_WINDOWS), n_trials=10)
    features = []
    for paper, method in zip([vmd, rsgwpt, vmd], CLASSIFIERS, strict=False):
        rows = paper.windows.signals
        for _, step in paper.feature_steps(method):
            with warnings.catch_warnings(action="ignore"):  # an unconverged VMD still counts
                rows = step.transform(rows)
        features.append(rows)
    thirds = rec.windows(min(x.size // N_WINDOWS, COMMON_RATE), count=N_WINDOWS)
    return [*features, LineHeights(fs=COMMON_RATE, rpm=rpm, bearing=bearing).transform(thirds)]


@cached
def _classified() -> pd.DataFrame:
    """Each classifier's answer for each recording of a race or none, by a vote of its windows."""
    table = recordings().query("label != 'ball'")
    jobs = list(table.itertuples(index=False, name=None))
    described = parallel_map(_describe, jobs, label="Features")
    models = [VMDExperiment.classifier(), RSGWPTExperiment.classifier(), VMDExperiment.classifier()]
    models.append(scaled(LogisticRegression(class_weight="balanced")))
    windows = table.loc[table.index.repeat(N_WINDOWS)]
    answers = pd.DataFrame(index=windows.index, columns=CLASSIFIERS)
    for name, model, blocks in zip(CLASSIFIERS, models, zip(*described, strict=True), strict=True):
        rows, labels = np.concatenate(blocks), windows.label.to_numpy(str)
        for rig in table.rig.unique():
            test = (windows.rig == rig).to_numpy()
            fitted = fit_seeded(model, rows[~test], labels[~test], 0)
            answers.loc[test, name] = fitted.predict(rows[test])
    return answers.groupby(level=0).agg(lambda votes: votes.value_counts(sort=False).idxmax())


def rigs_table() -> Measurements:
    answers, table = _classified(), diagnoses().query("label != 'ball'")
    right = answers.assign(diagnosis=table.named).eq(table.label, axis=0)
    scores = 100 * right.groupby([table.rig, table.label], sort=False).mean()
    by_rig = scores.groupby(level=0, sort=False).mean().rename(str.upper)
    by_rig.loc["mean"] = by_rig.mean()
    return by_rig.unstack().to_dict()

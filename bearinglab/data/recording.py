"""A signal with what is known about it, and labelled windows cut from such signals."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from bearinglab._checks import Array, Indices, as_count, as_positive, as_signal
from bearinglab.data.bearing import Bearing


@dataclass(frozen=True, eq=False)
class Recording:
    """One channel of vibration.

    Attributes
    ----------
    signal
        The samples, of shape (n,).
    fs, native_fs
        The sampling rate in Hz, and the rate at which it was measured if it has been converted.
    rpm, bearing
        The shaft speed and the geometry of the bearing under the sensor, where known.
    name, specimen, notes
        Which recording this is, which physical bearing was under test, and what else to know.
    channel, path, origins
        The channel, its file, and how ``"channel"``, ``"fs"`` and ``"rpm"`` were each settled.
    """

    signal: Array
    fs: float
    rpm: float | None = None
    bearing: Bearing | None = None
    name: str = ""
    specimen: str = ""
    native_fs: float | None = None
    notes: tuple[str, ...] = ()
    channel: str = ""
    path: Path | None = None
    origins: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "signal", as_signal(self.signal, name="signal"))
        as_positive(self.fs, "fs")
        if self.rpm is not None:
            as_positive(self.rpm, "rpm")

    def __repr__(self) -> str:
        title = ", ".join(filter(None, [self.name, self.channel and f"channel {self.channel}"]))
        size = f"{self.signal.size:,} samples at {self.fs:,g} Hz ({self.duration:.4g} s)"
        speed = f", {self.rpm:g} rpm" if self.rpm else ""
        return f"<Recording {title or 'with no name'}: {size}{speed}>"

    @property
    def duration(self) -> float:
        """Length in seconds."""
        return self.signal.size / self.fs

    def windows(self, length: int, *, count: int | None = None) -> Array:
        """The first ``count`` consecutive windows (default: all), of shape (count, length)."""
        available = self.signal.size // as_count(length, "length", minimum=2)
        count = max(available, 1) if count is None else as_count(count, "count")
        if count > available:
            raise ValueError(
                f"Recording {self.name!r} has {self.signal.size} samples: {available} windows of "
                f"{length}, not {count}. Ask for fewer or shorter windows."
            )
        return self.signal[: count * length].reshape(count, length).copy()


@dataclass(frozen=True, eq=False)
class Windows:
    """Labelled windows that remember where they came from. Each array has one entry a window.

    ``signals``, of shape (n_windows, length), and ``labels`` are scikit-learn's ``X`` and ``y``.
    ``records`` names the recording (by its path, if two files share a name) and ``specimens`` the
    physical bearing: use either as ``groups``. ``starts`` is each window's first sample.
    """

    signals: Array
    labels: np.ndarray
    records: np.ndarray
    specimens: np.ndarray
    starts: Indices

    @classmethod
    def cut(
        cls, labelled: Iterable[tuple[Any, Recording]], *, length: int, count: int | None = None
    ) -> "Windows":
        """Cut ``count`` windows (default: all) from each ``(label, recording)`` pair.

        Examples
        --------
        >>> bl.Windows.cut([("worn", bl.Recording(np.arange(10.0), fs=100))], length=4)
        <Windows: 2 of 4 samples; labels: 1, records: 1>
        """
        if not (pairs := list(labelled)):
            raise ValueError("labelled is empty; pass at least one (label, recording) pair.")
        labels, recordings = zip(*pairs, strict=True)
        rates = sorted({rec.fs for rec in recordings})
        if not np.isclose(rates[0], rates[-1], rtol=1e-3):
            raise ValueError(
                f"The recordings have different sampling rates ({rates} Hz), which would give "
                "their classes away. Convert them to one rate first."
            )
        files = Counter(name for name, _ in {(rec.name, rec.path) for rec in recordings})
        names = [str(r.path) if r.path and files[r.name] > 1 else r.name for r in recordings]
        blocks = [rec.windows(length, count=count) for rec in recordings]
        sizes = [len(block) for block in blocks]
        return cls(
            signals=np.concatenate(blocks),
            labels=np.repeat(np.array(labels), sizes),
            records=np.repeat([name or f"#{k}" for k, name in enumerate(names)], sizes),
            specimens=np.repeat([rec.specimen for rec in recordings], sizes),
            starts=np.concatenate([np.arange(size) * length for size in sizes]),
        )

    def __repr__(self) -> str:
        counts = f"labels: {np.unique(self.labels).size}, records: {np.unique(self.records).size}"
        return f"<Windows: {len(self)} of {self.signals.shape[-1]} samples; {counts}>"

    def __len__(self) -> int:
        return len(self.signals)

    def __getitem__(self, rows: Any) -> "Windows":
        """The windows picked by a slice, a mask or an array of indices."""
        return Windows(*(getattr(self, column.name)[rows] for column in fields(self)))

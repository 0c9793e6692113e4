"""A disk cache for the slow steps of the experiments."""

import os
import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cache, wraps
from importlib import import_module
from importlib.metadata import version
from inspect import isclass, isfunction, ismodule, unwrap
from pathlib import Path
from pickle import PicklingError
from typing import Any, TypeVar, cast

import joblib
import pooch
from joblib.hashing import NumpyHasher

import bearinglab
from bearinglab._parallel import parallel_map

Function = TypeVar("Function", bound=Callable)

SIZE_LIMIT = "500M"
_DATA = (".csv", ".json", ".toml")
_VERSIONS = [*map(version, ["numba", "numpy", "pandas", "pywavelets", "scikit-learn", "scipy"])]
_TRACKED = {"bearinglab", "numpy", "pandas", "scipy", "sklearn", *sys.stdlib_module_names}


def cached(function: Function) -> Function:
    """Keep a module-level function's results in ``$BEARINGLAB_CACHE`` or the user's cache folder.

    The key holds the arguments, the numerical libraries' versions, and the source and present
    constants of every module that the call can reach. The call just runs if it involves a user's
    own code or a file edited since the import, or if the folder cannot be written to.
    """

    @wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        folder = os.environ.get("BEARINGLAB_CACHE") or pooch.os_cache("bearinglab") / "results"
        call, homes = _fingerprint((_VERSIONS, function, args, kwargs))
        code, store = _code_state(homes), _store(Path(folder).expanduser())

        def compute() -> Any:
            # Other processes load the files, and would miss a constant that was changed here.
            is_shared = code and [code] == [*parallel_map(_code_state, [homes])]
            with nullcontext() if is_shared else joblib.parallel_config(backend="threading"):
                return function(*args, **kwargs)

        if not (call and code and store and all(h.partition(".")[0] in _TRACKED for h in homes)):
            return compute()
        result = store((call, code), compute)
        if _code_state(homes) != code:  # a worker may have loaded an edit meanwhile
            store.call_and_shelve((call, code), lambda: result).clear()
        return result

    return cast(Function, wrapper)


class _Hasher(NumpyHasher):
    """Hashes code by its name, and notes in ``homes`` the modules that it comes from."""

    def __init__(self) -> None:
        super().__init__()
        self.homes: set[str] = set()

    def save(self, part: Any) -> None:
        if _is_code(part):
            self.homes.add(home := part.__name__ if ismodule(part) else str(part.__module__))
            part = f"{home}.{getattr(part, '__qualname__', '')}"
        super().save(part)


def _is_code(value: Any) -> bool:
    return ismodule(value) or isclass(value) or (callable(value) and isfunction(unwrap(value)))


def _fingerprint(value: Any) -> tuple[str | None, list[str]]:
    """A hash, if the value can be hashed, and the modules whose code it holds."""
    hasher, digest = _Hasher(), None
    with suppress(PicklingError, TypeError):
        digest = hasher.hash(value)
    return digest, sorted(hasher.homes)


def _code_state(homes: list[str]) -> str | None:
    """A hash of our modules among these and all that they import. None if one is not as loaded."""
    names, parts = [*homes], []
    for module in (import_module(name) for name in names if name.startswith("bearinglab.")):
        source = Path(str(module.__file__))
        try:
            files = [source, *sorted(p for p in source.parent.iterdir() if p.suffix in _DATA)]
            contents = [path.read_bytes() for path in files]
            edited = max(max(stat.st_mtime, stat.st_ctime) for stat in map(os.stat, files))
        except OSError:  # moved or deleted since the import
            return None
        live = [part for name, part in vars(module).items() if name.isupper() or _is_code(part)]
        digest, reached = _fingerprint(live)
        if edited > vars(bearinglab)["_IMPORTED_AT"] or not digest or "__main__" in reached:
            return None
        names += [name for name in reached if name not in names]  # so the loop reaches them too
        parts += [digest, *contents]
    return joblib.hash(parts)


def _evaluate(key: Any, compute: Callable[[], Any]) -> Any:
    return compute()


@cache
def _store(folder: Path) -> Any:
    with suppress(OSError):
        memory = joblib.Memory(str(folder), verbose=0)
        if os.access(folder, os.W_OK):
            memory.reduce_size(bytes_limit=SIZE_LIMIT)
            return memory.cache(_evaluate, ignore=["compute"])
    return None

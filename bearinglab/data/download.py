"""The one downloader of public recordings: verified, retried, and kept in the data folder."""

import os
from pathlib import Path

import pooch

RETRIES = 2


class MissingRecordingError(OSError):
    """A recording is not in the data folder and could not be downloaded."""

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows these lines in place of the traceback."""
        return str(self).splitlines()


def data_folder() -> Path:
    """``$BEARINGLAB_DATA``, or ``bearinglab`` in the user's cache folder."""
    return Path(os.environ.get("BEARINGLAB_DATA") or pooch.os_cache("bearinglab")).expanduser()


def verified_file(name: str, sha256: str, publisher_url: str) -> Path:
    """The file ``name`` of the data folder, downloaded if it is absent."""
    path, url = data_folder() / name, publisher_url
    group, file = name.split("/", 1)
    if group == "cwru" and (mirror := os.environ.get("BEARINGLAB_CWRU_URL")):
        url = f"{mirror.rstrip('/')}/{file}"
    elif mirror := os.environ.get("BEARINGLAB_DATA_URL"):
        url = f"{mirror.rstrip('/')}/{name}"
    if path.exists():
        # pooch would replace a file that fails its checksum, and that file may be the user's own.
        if pooch.file_hash(str(path)) != sha256:
            raise OSError(f"{path} is not the published file: its checksum differs. Move it away.")
        return path
    hashes, urls = {path.name: sha256}, {path.name: url}
    source = pooch.create(path.parent, "", registry=hashes, urls=urls, retry_if_failed=RETRIES)
    try:
        source.fetch(path.name, downloader=_download)
    except (OSError, ValueError) as error:
        plain = {"ValueError": "its checksum is wrong", "ConnectionError": "no connection"}
        raise MissingRecordingError(
            f"Could not download {name} ({plain.get(type(error).__name__, error)}).\n"
            "With a network, `bearinglab data` fetches every recording that the book uses.\n"
            "In a lab, set BEARINGLAB_DATA to a shared folder or BEARINGLAB_DATA_URL to a mirror.\n"
            f"Or get {url} with a browser and save it as {path}\n"
            "Chapters 1, 2, 4 and most of 11 need no recordings."
        ) from None
    return path


def _download(url: str, temporary: str, source: pooch.Pooch) -> None:
    # pooch's temporary file is private to its owner; one made afresh follows the umask.
    Path(temporary).unlink()
    pooch.HTTPDownloader(progressbar=True)(url, temporary, source)

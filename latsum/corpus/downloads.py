"""Download a file once, into the user's cache. Only a file that passed its checks is kept."""

import hashlib
import logging
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from latsum.errors import LatsumError

logger = logging.getLogger(__name__)

_RETRIES = 2


def fetch(
    url: str,
    *,
    sha256: str | None,
    cache: Path | None = None,
    check: Callable[[Path], None] | None = None,
) -> Path:
    """The cached copy of the URL. `check` may refuse a fresh download by raising ValueError."""
    import pooch

    name = PurePosixPath(urlsplit(url).path).name
    cached_name = f"{hashlib.sha256(url.encode()).hexdigest()[:16]}-{name}"

    def download(url: str, partial: str, store: object) -> None:
        logger.info("Downloading %s", url)
        pooch.HTTPDownloader(progressbar=True, chunk_size=1 << 16)(url, partial, store)
        _check_kind(Path(partial), name)
        if check:
            check(Path(partial))

    pooch.get_logger().setLevel(logging.WARNING)
    store = pooch.Pooch(
        path=cache or pooch.os_cache("latsum"),
        base_url="",
        registry={cached_name: sha256 and f"sha256:{sha256}"},
        urls={cached_name: url},
        retry_if_failed=_RETRIES,
    )
    try:
        return Path(store.fetch(cached_name, downloader=download))
    except (OSError, ValueError) as error:  # the errors of `requests` are OSErrors
        raise LatsumError(
            f"Could not download {name} from {url}: {str(error).rstrip('.')}. "
            "Check the address and your connection, then run again."
        ) from error


def _check_kind(path: Path, name: str) -> None:
    """Catch what a server sends with status 200 in place of the file, checksum or not."""
    with path.open("rb") as file:
        opening = file.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if not opening:
        raise ValueError("the server sent an empty file")
    if opening.startswith((b"<!doctype", b"<html", b"<head", b"<?xml", b"<!--")):
        raise ValueError("the server sent a web page, such as a proxy's sign-in page")
    if name.lower().endswith(".zip") and not zipfile.is_zipfile(path):
        raise ValueError("the server sent something that is not a whole zip archive")

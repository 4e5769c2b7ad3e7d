"""In a project outside the checkout, a link to the installed package lets DVC watch the code."""

from pathlib import Path

from latsum.pipeline.stamps import PACKAGE

PACKAGE_LINK = Path(".latsum")
# DVC names the first dependency that it cannot find, so this one's name says what to do.
LINK_PROBE = PACKAGE_LINK / "pipeline" / "if this is missing then run latsum sync.txt"


def link_fault() -> str | None:
    if PACKAGE_LINK.is_symlink() and PACKAGE_LINK.resolve() != PACKAGE.resolve():
        return (
            f"DVC watches the code in {PACKAGE_LINK.readlink()}, but the latsum that is running "
            f"lies in {PACKAGE}. Run `latsum sync` to watch this one."
        )
    return None

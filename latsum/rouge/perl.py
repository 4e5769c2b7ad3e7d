"""Run the unmodified ROUGE-1.5.5.pl and read what it prints."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import numpy as np

from latsum.errors import LatsumError
from latsum.rouge.scores import Floats
from latsum.rouge.stems import release_file, wordnet_lists
from latsum.rouge.variants import Variant

FLAGS = "-c 95 -r 1000 -n 2 -m -a"

_USE_FAST = (
    "use the built-in engine, which gives the same digits: "
    "`score.engine: fast` in params.yaml, or `--engine fast`."
)
_INSTALL = "Install Perl (`apt install perl`, `dnf install perl` or `brew install perl`), or "
_AVERAGE = re.compile(r"^X ROUGE-(\w+) Average_(.): (\S+) \(95%-conf\.int\. (\S+) - (\S+)\)", re.M)
_DOCUMENT = re.compile(r"^X ROUGE-(\w+) Eval (\d+)\.X R:(\S+) P:(\S+) F:(\S+)", re.M)
_MEASURES = ("1", "2", "L", "SU4")


def find_perl() -> Path:
    found = shutil.which("perl")
    if found is None:
        raise LatsumError(f"The `perl` engine needs `perl` on the PATH. {_INSTALL}{_USE_FAST}")
    # Slim container images have a `perl` without its standard library.
    probe = [found, "-MGetopt::Std", "-MFile::Basename", "-e1"]
    result = subprocess.run(probe, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        raise LatsumError(
            f"{found} cannot load Perl's standard modules:\n{_tail(result.stderr)}\n"
            f"{_INSTALL}{_USE_FAST}"
        )
    return Path(found).absolute()


def run_script(
    summaries: Sequence[str], references: Sequence[Sequence[str]], variant: Variant
) -> tuple[Floats, Floats, Floats]:
    """The script's scores for each document, its averages, and their intervals."""
    script = release_file("ROUGE-1.5.5.pl")
    command = [str(find_perl()), f"-I{Path(__file__).absolute().parent}", "-MStockPerl"]
    command += [str(script), "-e", ".", *FLAGS.split(), *variant.flags, "-d", "-z", "SPL", "list"]
    # The script splits its list at spaces, so it runs inside the folder and sees bare names.
    with _scratch_folder() as folder:
        _write_inputs(folder, summaries, references)
        result = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
        )
    scores = _parse(result.stdout, len(summaries), 3 + variant.su4)
    if result.returncode or any(np.isnan(part).any() for part in scores):
        raise LatsumError(
            f"{script} gave no complete scores (exit status {result.returncode}):\n"
            f"{_tail(result.stderr)}\nMend that, or {_USE_FAST}"
        )
    return scores


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """A slow disk takes a minute to delete a file for each text, so Ctrl-C does not wait for it."""
    folder = mkdtemp(prefix="latsum-rouge-")
    try:
        try:
            yield Path(folder)
        except Exception:
            shutil.rmtree(folder)
            raise
        shutil.rmtree(folder)
    except KeyboardInterrupt:
        subprocess.Popen(
            [sys.executable, "-c", "import shutil, sys; shutil.rmtree(sys.argv[1], True)", folder],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        raise


def _write_inputs(
    folder: Path, summaries: Sequence[str], references: Sequence[Sequence[str]]
) -> None:
    shutil.copy(release_file("data/smart_common_words.txt"), folder)
    (folder / "WordNet-2.0.exc.db").write_text(wordnet_lists(), "ascii")
    with (folder / "list").open("w", encoding="ascii") as listing:
        for row, (summary, group) in enumerate(zip(summaries, references, strict=True)):
            files = {f"{row}.{number}": text for number, text in enumerate([summary, *group])}
            for name, text in files.items():
                (folder / name).write_bytes(text.encode("utf-8", "replace"))
            print(*files, file=listing)


def _parse(output: str, count: int, measures: int) -> tuple[Floats, Floats, Floats]:
    """Whatever the output lacks stays NaN."""
    per_document = np.full((count, measures, 3), np.nan)
    average, interval = np.full((measures, 3), np.nan), np.full((measures, 3, 2), np.nan)
    for measure, line, recall, precision, f in _DOCUMENT.findall(output):
        per_document[int(line) - 1, _MEASURES.index(measure)] = precision, recall, f
    for measure, statistic, mean, low, high in _AVERAGE.findall(output):
        place = _MEASURES.index(measure), "PRF".index(statistic)
        average[place], interval[place] = mean, (low, high)
    return per_document, average, interval


def _tail(messages: str) -> str:
    return "\n".join(messages.strip().splitlines()[-5:])

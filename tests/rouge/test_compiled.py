import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

from latsum.rouge.bootstrap import bootstrap
from latsum.rouge.fast import score_documents
from latsum.rouge.oracle.greedy import greedy_oracle
from latsum.rouge.oracle.search import best_extracts

KERNEL = "from latsum.rouge.compiled import compiled\n{}\n@compiled\ndef {}():\n    return {}\n"


@pytest.fixture
def run(tmp_path):
    """A kernel's result in a new process, and whether it came from the cache."""
    (tmp_path / "inner.py").write_text(KERNEL.format("", "inner", 1))
    (tmp_path / "outer.py").write_text(KERNEL.format("from inner import inner", "outer", "inner()"))

    def run(**settings):
        code = "from outer import outer; print(outer(), len(outer.stats.cache_hits))"
        environment = os.environ | {"NUMBA_CACHE_DIR": ""} | settings
        command = [sys.executable, "-B", "-c", code]
        output = subprocess.check_output(command, cwd=tmp_path, env=environment)
        return [*map(int, output.split())]

    return run


def test_an_edit_to_a_kernel_reaches_its_caller_in_another_file(run, tmp_path):
    assert [run(), run()] == [[1, 0], [1, 1]]
    (tmp_path / "inner.py").write_text(KERNEL.format("", "inner", 2))
    assert run() == [2, 0]


def test_a_damaged_cache_is_made_again(run, tmp_path):
    run()
    [index] = tmp_path.glob("__pycache__/outer*.nbi")
    [code] = tmp_path.glob("__pycache__/inner*.nbc")
    index.write_bytes(b"")
    content = code.read_bytes()
    start = content.index(b"\x7fELF") if b"\x7fELF" in content else len(content) // 4
    code.write_bytes(content[:start] + bytes(500) + content[start + 500 :])
    assert [run(), run()] == [[1, 0], [1, 1]]


def test_no_folder_for_a_cache_is_no_fault(run, tmp_path):
    blocked = tmp_path / "__pycache__"
    blocked.touch()  # a file in the folder's place stops even root
    assert run(HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == [1, 0]


def test_a_signal_that_is_pending_when_a_kernel_returns_raises_as_usual():
    text = " ".join(f"w{number % 300}" for number in range(2000))

    def job():
        bootstrap(score_documents([text], [[text]]))
        list(best_extracts([text.split("w7")], [[text[:500]]], "beam", 2))

    job()
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for tenths_of_a_millisecond in range(1, 100):
            with pytest.raises(KeyboardInterrupt):  # noqa: PT012
                signal.setitimer(signal.ITIMER_REAL, tenths_of_a_millisecond / 10_000)
                for _ in range(1000):
                    job()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


LINES = "\n".join(f"a b{line % 999} c{line % 1000} d" for line in range(100_000))
SLOW_JOBS = {
    "many sentences": lambda text: score_documents([text], [[text]]),
    "one sentence": lambda text: score_documents([text * 3], [[text.replace("\n", " ") * 3]]),
    "oracle": lambda text: greedy_oracle([text.split("\n")], [[text]], ["rouge2"], None),
    "bootstrap": lambda text: bootstrap(np.zeros((len(text) // 9 + 1, 3, 3))),
}


@pytest.mark.parametrize("job", SLOW_JOBS)
def test_a_signal_is_handled_inside_a_compiled_loop(job):
    """A handler that had to wait for the kernel's end would see no more than one of the signals."""
    SLOW_JOBS[job](LINES[:200])
    frames, done = [], threading.Event()

    def handle(_, frame):
        frames.append((frame.f_code.co_name, frame.f_lasti))
        kernel_calls = ("count_pairs", "label_encoded", "bootstrap")
        if frames[-1][0] in kernel_calls and frames[-5:] == frames[-1:] * 5 and not done.is_set():
            done.set()
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGVTALRM, handle)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.01, 0.01)
    try:
        with pytest.raises(KeyboardInterrupt):
            SLOW_JOBS[job](LINES)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)

"""How much faster two workers do `rewards` than one, in a project that has run to `compressor@1`.

python benchmarks/workers.py PROJECT

It times the whole stage, start-up included, with local processes and then through luigid.
"""

import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, chdir
from pathlib import Path

from ruamel.yaml import YAML

from latsum.pipeline.base.files import content_hash

LATSUM = [sys.executable, "-m", "latsum"]
ROUNDS = 2


def timed(workers: int, through_luigid: bool) -> tuple[float, str]:
    """The stage's seconds, and a hash of its output."""
    with ExitStack() as stack:

        def start(*arguments: str) -> None:
            process = subprocess.Popen([*LATSUM, *arguments], stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.terminate)

        url = None
        if through_luigid:
            with socket.create_server(("127.0.0.1", 0)) as server:
                port = server.getsockname()[1]
            url = f"http://127.0.0.1:{port}"
            start("scheduler", "--port", str(port))
            for _ in range(workers):
                start("worker", "--scheduler", url, "--device", "cpu")

        yaml, file = YAML(), Path("params.yaml")
        params = yaml.load(file)
        params["runtime"].update(device="cpu", devices=[], workers=workers, scheduler=url)
        yaml.dump(params, file)
        shutil.rmtree(".scratch", ignore_errors=True)
        started = time.perf_counter()
        subprocess.run([*LATSUM, "run", "rewards@1"], check=True, capture_output=True)
        return time.perf_counter() - started, str(content_hash(Path("data/rewards")))


def main(project: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(project, Path(folder, "project"), symlinks=True)
        with chdir(copy):
            for through_luigid in (False, True):
                runs = [timed(workers, through_luigid) for workers in (1, 2) * ROUNDS]
                seconds, digests = zip(*runs, strict=True)
                assert len(set(digests)) == 1, "The outputs differ."
                one, two = seconds[::2], seconds[1::2]
                ratios = ", ".join(f"{a / b:.2f}" for a, b in zip(one, two, strict=True))
                print(
                    f"{'luigid' if through_luigid else 'local':7}",
                    f"one: {statistics.median(one):.1f} s, two: {statistics.median(two):.1f} s.",
                    f"Ratios: {ratios}",
                    flush=True,
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]))

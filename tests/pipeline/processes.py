import os
import signal
import subprocess
import time
from contextlib import suppress

# Only a hung test waits this long. A whole `dvc repro` on a busy machine must fit.
PATIENCE = 900


def until(condition, explain=str):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.02)
    return found


class Process:
    """A command in a process group of its own, as a terminal starts it."""

    def __init__(self, project, arguments, log):
        self.log = log
        with log.open("wb") as file:
            self.process = subprocess.Popen(
                ["python", "-m", *map(str, arguments)],
                cwd=project.folder,
                env={**project.variables, "PYTHONUNBUFFERED": "1"},
                stdout=file,
                stderr=file,
                start_new_session=True,
                # A background shell hands down a SIGINT that is ignored.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    @property
    def has_ended(self):
        return self.process.poll() is not None

    def until(self, condition):
        until(lambda: condition() or self.has_ended, lambda: self.output)
        assert condition(), self.output

    def says(self, text):
        self.until(lambda: text in self.output)

    def exit_status(self):
        until(lambda: self.has_ended, lambda: self.output)
        return self.process.returncode

    def succeeds(self):
        assert self.exit_status() == 0, self.output
        return self.output

    def fails(self):
        assert self.exit_status() != 0, self.output
        assert "Traceback" not in self.output, self.output
        return self.output

    def signal_all(self, number):
        os.killpg(self.process.pid, number)

    def kill(self):
        if not self.has_ended:
            with suppress(ProcessLookupError):
                self.signal_all(signal.SIGKILL)
            self.process.wait()

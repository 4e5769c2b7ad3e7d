"""What passes through Luigi's scheduler. It only names work: the rest lies in the shared folder."""

import hashlib
import json
from enum import StrEnum
from typing import NamedTuple


class Job(NamedTuple):
    """A shard or a whole stage, as the params of a task."""

    # The run that waits for it. Luigi remembers finished tasks, so each run's are new ones.
    run: str
    stage: str
    shard: str  # its place among the stage's shards, or "" for the stage itself
    workspace: str  # within the project: a queued experiment has its own
    launch_file: str
    code_digest: str
    params_digest: str

    @property
    def name(self) -> str:
        return f"{self.stage}, shard {self.shard}" if self.shard else self.stage

    @property
    def task_id(self) -> str:
        return f"{self.stage}_{self.shard}_{self.run}"


class Ending(StrEnum):
    DONE = "done"
    FAILED = "failed"  # and it would fail anywhere
    DIED = "died"
    REFUSED = "refused"  # the worker is not fit to do it
    RETURNED = "returned"


class Outcome(NamedTuple):
    ending: Ending
    reason: str = ""
    worker: str = ""

    @classmethod
    def parse(cls, explanation: str | None) -> "Outcome":
        """Luigi gives no explanation when it fails the task of a worker that has gone silent."""
        if not explanation:
            return cls(Ending.DIED, "It stopped answering the scheduler.")
        ending, reason, worker = json.loads(explanation)
        return cls(Ending(ending), reason, worker)


def params_digest(declared: object) -> str:
    return hashlib.blake2b(json.dumps(declared).encode(), digest_size=12).hexdigest()

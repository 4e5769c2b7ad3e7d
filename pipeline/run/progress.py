"""How far a run has come, and how long its stages took before. No result depends on these."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from latsum.pipeline.base.scratch import SCRATCH_ROOT
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.staleness import Workspace
from latsum.whole_files import write_whole

# The stages that were stale when the run began, and are not behind it yet; and their first count.
_PLAN_FILE = SCRATCH_ROOT / "plan.json"
_SECONDS_FILE = SCRATCH_ROOT / "seconds.json"


def plan_run(workspace: Workspace) -> None:
    stale = [label for label, stage in workspace.stages.items() if workspace.staleness(stage)]
    _write(_PLAN_FILE, {"ahead": stale, "count": len(stale)})


def place_in_run(workspace: Workspace, stage: Stage) -> str | None:
    """Such as `7 of 18`. DVC may have skipped some, or restored them from its run cache."""
    plan = _read(_PLAN_FILE)
    if stage.label not in plan.get("ahead", []):
        return None
    behind, pending = set(), [stage]
    while pending:
        makers = [maker for maker in workspace.makers(pending.pop()) if maker.label not in behind]
        behind |= {maker.label for maker in makers}
        pending += makers
    ahead = [label for label in plan["ahead"] if label not in behind]
    _write(_PLAN_FILE, {**plan, "ahead": ahead})
    return f"{plan['count'] - len(ahead) + 1} of {plan['count']}"


def note_end(stage: Stage, seconds: float | None) -> None:
    """With no seconds if the work was done elsewhere."""
    plan = _read(_PLAN_FILE)
    if stage.label in plan.get("ahead", []):
        plan["ahead"].remove(stage.label)
        _write(_PLAN_FILE, plan)
    if seconds is not None:
        _write(_SECONDS_FILE, {**last_seconds(), stage.label: round(seconds, 1)})


def last_seconds(root: Path = Path()) -> dict[str, float]:
    return _read(root / _SECONDS_FILE)


def _read(file: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(file.read_bytes()))
    return {}


def _write(file: Path, content: object) -> None:
    with suppress(OSError):
        file.parent.mkdir(exist_ok=True)
        write_whole(file, json.dumps(content).encode())

"""Which of DVC's experiments won, and whether by more than noise."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from latsum.errors import LatsumError
from latsum.pipeline.exploring.revisions import git, opened
from latsum.pipeline.exploring.scores import Scored, run_of, scored
from latsum.pipeline.stages.summaries.predict import EVALUATED_SPLITS
from latsum.rouge.scores import MEASURES
from latsum.rouge.significance import paired_gains

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger(__name__)

_NO_GAIN = dict.fromkeys(["gain", "low", "high", "p"])


class _Experiment(NamedTuple):
    name: str
    params: dict[str, Any]  # by "section.key"
    systems: dict[str, Scored]  # those that are current in it


def load_experiments(
    system: str | None = None,
    *,
    split: str = "validation",
    rev: str = "HEAD",
    project: str | Path = ".",
) -> "pd.DataFrame":
    """A row for the commit `rev`, the baseline, and then one for each of its experiments.

    Each has the params that differ, one system's F1s, and its paired gain over the baseline.
    The default system is the best of those that the experiments changed.
    """
    import pandas as pd

    return pd.DataFrame(experiment_rows(system, split, rev, Path(project)))


def experiment_rows(
    system: str | None, split: str, rev: str, project: Path
) -> list[dict[str, Any]]:
    if split not in EVALUATED_SPLITS:
        raise LatsumError(f"Systems are scored on validation and test, not on {split!r}.")
    base = _read(project, rev, rev, split)
    others = [_read(project, *each, split) for each in _experiments_of(project, rev)]
    if not others:
        raise LatsumError(f"{rev} has no experiments. Try: dvc exp run -S SECTION.KEY=VALUE")
    every = [base, *others]
    known = list(dict.fromkeys(name for each in every for name in each.systems))
    if not known or system not in (None, *known):
        raise LatsumError(
            f"The systems with current {split} scores are: {', '.join(known) or 'none'}."
        )
    system = system or _most_telling(base, others, known)
    keys = dict.fromkeys(key for each in every for key in each.params)  # a user's own may differ
    varied = [key for key in keys if any(e.params.get(key) != base.params.get(key) for e in others)]

    gains = _gains(base, others, system)
    rows = [
        {
            "experiment": each.name,
            **{key: each.params.get(key) for key in varied},
            "system": system,
            "split": split,
            **_means(each.systems.get(system)),
            **gains[each.name],
        }
        for each in every
    ]
    return [rows[0], *sorted(rows[1:], key=lambda row: -(row["mean"] or 0))]


def _experiments_of(project: Path, rev: str) -> list[tuple[str, str]]:
    """Each one's name and commit. DVC files them under the commit that they began from."""
    from latsum.pipeline.project.dvc_cache import DvcCache

    with DvcCache(project) as cache:
        commit = cache.commit_of(rev)
    form = "--format=%(refname:lstrip=4) %(objectname)"
    listed = git(project, "for-each-ref", form, f"refs/exps/{commit[:2]}/{commit[2:]}") or b""
    return [(name, own) for name, own in map(str.split, listed.decode().splitlines())]


def _read(project: Path, name: str, rev: str, split: str) -> _Experiment:
    with opened(project, rev) as workspace:
        sections = (name for name in ("runs", *workspace.params.sections) if name != "runtime")
        params = {
            f"{section}.{key}": value
            for section in sections
            for key, value in workspace.params.values(section).items()
        }
        systems = {}
        with suppress(LatsumError):  # it failed before it had any scores
            for row in run_of(workspace, split).systems:
                with suppress(LatsumError):  # or it ran only some stages
                    systems[row] = scored(workspace, row, split, stale=False)
        return _Experiment(name, params, systems)


def _most_telling(base: _Experiment, others: Sequence[_Experiment], known: Sequence[str]) -> str:
    def rank(system: str) -> tuple[bool, bool, float]:
        found = [each.systems[system].f for each in [base, *others] if system in each.systems]
        differs = any(not np.array_equal(found[0], f) for f in found)
        is_changed = differs or system not in base.systems
        return system != "oracle", is_changed, max(f.mean() for f in found)

    return max(known, key=rank)


def _means(scores: Scored | None) -> dict[str, float | None]:
    if scores is None:
        return dict.fromkeys([*MEASURES, "mean"])
    means = [*scores.f.mean(axis=0), scores.f.mean()]
    return {name: round(float(f), 4) for name, f in zip([*MEASURES, "mean"], means, strict=True)}


def _gains(
    base: _Experiment, others: Sequence[_Experiment], system: str
) -> Mapping[str, Mapping[str, Any]]:
    """In the mean of the three F1s. The best of many is partly luck, so p is corrected."""
    found: dict[str, dict[str, Any]] = {base.name: {**_NO_GAIN, "verdict": "baseline"}}
    before, differences = base.systems.get(system), {}
    for each in others:
        if (after := each.systems.get(system)) is None:
            found[each.name] = {**_NO_GAIN, "verdict": "no current scores"}
        elif before is None:
            found[each.name] = {**_NO_GAIN, "verdict": "no baseline"}
        elif not after.compares_with(before):
            found[each.name] = {**_NO_GAIN, "verdict": "other references"}
        else:
            differences[each.name] = (after.f - before.f).mean(axis=1)
    gains = paired_gains(np.stack([*differences.values()], axis=1)) if differences else []
    for name, gain in zip(differences, gains, strict=True):
        figures = (round(value, 4) for value in (gain.mean, gain.low, gain.high, gain.corrected_p))
        found[name] = {**dict(zip(_NO_GAIN, figures, strict=True)), "verdict": gain.verdict}
    return found

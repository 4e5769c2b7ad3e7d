"""Generate `dvc.yaml` from the Luigi tasks, and keep what the user has added to it."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from latsum.errors import LatsumError
from latsum.pipeline.base.files import PACKAGE
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.graph import with_seed
from latsum.pipeline.params import DVC_FILE, PARAMS_FILE, SECTIONS, read_yaml
from latsum.pipeline.project.params_file import STANDARD_KEYS, on_one_line
from latsum.pipeline.provenance import CODE_FILE, declared_params, source_paths
from latsum.pipeline.report.best import BEST_FILE
from latsum.pipeline.report.dvc_plots import PLOTS, VALIDATION_FILE
from latsum.pipeline.report.metrics import METRICS_FILE, TABLE_FILES
from latsum.pipeline.stages.evaluation.measure import MeasureStage
from latsum.pipeline.staleness import Workspace

_HEADER = "# `latsum sync` renews latsum's stages, and keeps yours. Settings go in params.yaml.\n"
# `python -m` lets the code in the working directory win, as `dvc exp run --temp` needs.
_COMMAND = "python -m latsum run "
_CODE = ["latsum", "models", "pipeline", "requirements.lock"]
_LISTS = ("params", "deps", "outs", "metrics")


def render_dvc_file(workspace: Workspace) -> str:
    """The text of the project's `dvc.yaml`, with latsum's part of it renewed."""
    file = workspace.root / DVC_FILE
    document: Any = read_yaml(file, comments=True) if file.exists() else CommentedMap()
    if not document.get("stages"):
        document["stages"] = CommentedMap()
    entries, listed = _entries(workspace, workspace.params.templates()), document["stages"]
    for name, entry in list(listed.items()):
        if name in entries and not _is_ours(entry):
            raise LatsumError(
                f"latsum needs the stage `{name}`, and {file} has one of that name which it did "
                "not write. Rename or delete that one."
            )
        if name not in entries and _is_ours(entry):
            _forget_outputs(listed.pop(name), listed.values())
    for place, (name, entry) in enumerate(entries.items()):
        if name in listed:
            _renew(listed[name], entry)
        else:
            listed.insert(place, name, entry)
    plots = document.setdefault("plots", [])
    plots += [plot for plot in PLOTS if not any(_path(old) == _path(plot) for old in plots)]

    document.yaml_set_start_comment(_HEADER)
    yaml, text = YAML(), io.StringIO()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 100
    yaml.dump(document, text)
    return "".join(line.rstrip() + "\n" for line in text.getvalue().splitlines())


def check_dvc_file(workspace: Workspace) -> None:
    """After an upgrade, a stage may have an input or an output that DVC has not been told of."""
    names = {stage.entry for stage in workspace.stages.values()}
    needed = _entries(workspace, [s for s in workspace.params.templates() if s.entry in names])
    for name, entry in needed.items():
        if not _covers(workspace.dvc_stages.get(name), entry):
            raise LatsumError(
                f"{DVC_FILE} does not describe the stage {name} as this project now needs it, "
                "so DVC could miss a change. Run `latsum sync`, and then `dvc repro` again."
            )


def tracked_keys(stage: Stage) -> Iterator[tuple[str, str]]:
    """The params that DVC itself follows: those of a new `params.yaml`. `code.yaml` covers all."""
    for section, keys in stage.param_keys().items():
        yield from ((section, key) for key in keys if key in STANDARD_KEYS.get(section, []))


def _entries(workspace: Workspace, stages: Iterable[Stage]) -> dict[str, Any]:
    return {"code": _code_entry(workspace), **{stage.entry: _entry(stage) for stage in stages}}


def _code_entry(workspace: Workspace) -> dict[str, Any]:
    """Only in a checkout can DVC watch the code itself, and say "up to date"."""
    root, params = workspace.root, workspace.params
    is_watchable = (root / "latsum").resolve() == PACKAGE.resolve() and not any(
        stage.imported_sections()
        or stage.watched_paths(declared_params(stage, params))
        or any(_links_to_a_folder(root / path) for path in source_paths(stage, params))
        for stage in workspace.stages.values()
    )
    deps = on_one_line([*_CODE, PARAMS_FILE.name, "${download.path}"])
    return {
        "cmd": f"{_COMMAND}code",
        **({"deps": deps} if is_watchable else {"always_changed": True}),
        "outs": [_output(CODE_FILE.name)],
    }


def _links_to_a_folder(folder: Path) -> bool:
    walk = os.walk(folder)
    return any(Path(parent, name).is_symlink() for parent, names, _ in walk for name in names)


def _entry(template: Stage) -> dict[str, Any]:
    stage = with_seed(template, "${item}") if template.system else template
    if isinstance(template, MeasureStage):
        stage = MeasureStage(system=template.system, seed="${item.seed}", metric="${item.metric}")
    outputs, metrics = [*stage.output_paths(), stage.record_path], VALIDATION_FILE.as_posix()
    keys = [f"{section}.{key}" for section, key in tracked_keys(stage)]
    entry = {
        "cmd": _COMMAND + stage.label,
        "params": [{CODE_FILE.name: on_one_line([stage.title])}, *_grouped(keys)],
        "deps": [*stage.input_paths(), *(f"${{{source}}}" for source in stage.sources)],
        "outs": [_output(path) for path in outputs if path != metrics],
        "metrics": [_output(metrics)] if metrics in outputs else [],
    }
    entry = {key: value for key, value in entry.items() if value}
    seeds = f"${{runs.{stage.system}}}"
    if isinstance(stage, MeasureStage):
        return {"matrix": on_one_line({"metric": "${score.metrics}", "seed": seeds}), **entry}
    return {"foreach": seeds, "do": entry} if stage.system else entry


def _grouped(keys: list[str]) -> list[str]:
    return list(dict.fromkeys("runs" if key.startswith("runs.") else key for key in keys))


def _output(path: str) -> object:
    """Git keeps the small results. The page quotes the corpus, so DVC keeps that."""
    is_small = Path(path) in (CODE_FILE, METRICS_FILE, VALIDATION_FILE, BEST_FILE, *TABLE_FILES)
    return {path: on_one_line({"cache": False})} if is_small else path


def _covers(listed: Any, needed: Any) -> bool:
    """DVC may be told more than is needed, as `dvc freeze` does."""
    if isinstance(needed, dict) and isinstance(listed, dict):
        return all(_covers(listed.get(key), value) for key, value in needed.items())
    if isinstance(needed, list) and isinstance(listed, list):
        return all(any(_covers(each, item) for each in listed) for item in needed)
    if isinstance(needed, str) and isinstance(listed, dict):  # an output with options
        return needed in listed
    return bool(listed == needed)


def _is_ours(entry: Mapping[str, Any]) -> bool:
    return _COMMAND in str(entry.get("do", entry).get("cmd"))


def _forget_outputs(gone: Mapping[str, Any], entries: Iterable[Mapping[str, Any]]) -> None:
    """Or `_renew` would keep a dependency on one, as the user's."""
    outputs = list(map(_path, gone.get("do", gone).get("outs", [])))
    for entry in filter(_is_ours, entries):
        deps = entry.get("do", entry).get("deps", [])
        for path in [path for path in deps if path in outputs]:
            deps.remove(path)


def _renew(entry: dict[str, Any], new: Mapping[str, Any]) -> None:
    """In place, so that the user's comments stay, as do their keys, options and list items."""
    for key in dict.fromkeys([*new, *(key for key in _LISTS if key in entry)]):
        if key == "do" and key in entry:
            _renew(entry[key], new[key])
            continue
        value = _merged(key, entry.get(key, []), new.get(key, [])) if key in _LISTS else new[key]
        if value == []:
            del entry[key]
        elif entry.get(key) != value:
            entry[key] = value


def _merged(key: str, old: list[Any], new: list[Any]) -> list[Any]:
    by_path = {_path(item): item for item in old}
    for place, item in enumerate(new):
        if _covers(kept := by_path.pop(_path(item), None), item):
            new[place] = kept
    new += [item for item in by_path.values() if _is_users(key, item)]
    return new


def _is_users(key: str, item: Any) -> bool:
    """Whether an item is of no kind that any release of latsum writes under that key."""
    path = _path(item)
    if key == "params":
        return path.partition(".")[0] not in ("runs", *SECTIONS)
    if path in (METRICS_FILE.as_posix(), "data/download"):  # as 0.1 listed them
        return False
    return path.partition("/")[0] not in (*_CODE, ".latsum", PARAMS_FILE.name, "${download.path}")


def _path(item: Any) -> str:
    return str(next(iter(item)) if isinstance(item, dict) else item)

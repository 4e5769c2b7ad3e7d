"""Migrate a project of latsum 0.1, whose stages listed source files and kept no records."""

import logging
import subprocess
import sys
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from latsum.pipeline.base.files import content_hash, files_in
from latsum.pipeline.base.launch import Recipe
from latsum.pipeline.base.scratch import LOCK_FILE
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.graph import stage_named
from latsum.pipeline.params import DVC_FILE, PARAMS_FILE, read_yaml
from latsum.pipeline.project.params_file import Overlay, as_text
from latsum.pipeline.provenance import Record
from latsum.pipeline.staleness import Workspace
from latsum.whole_files import write_whole, writing_whole

logger = logging.getLogger(__name__)

RELEASE = "0.1.0"
BACKUP_FILE = Path(f"latsum-{RELEASE}.zip")
_PACKAGE_LINK = Path(".latsum")
# Keys that came later, with the values that train as the release did.
_RELEASED_RECIPES: Overlay = {
    "compressor": {"keeps_place": False},
    "latent": {"train_sentence_encoder": True},
    "latent_tuned": {"start_from": "extract"},
}


def is_unrecorded(folder: Path) -> bool:
    """In a checkout, git has replaced `dvc.yaml` by now, and only the lock is still the old one."""
    return (folder / _PACKAGE_LINK).is_symlink() or any(
        map(_lacks_record, _locked(folder).values())
    )


def back_up(folder: Path) -> None:
    """What the next run overwrites and DVC's cache does not hold. The lock is the key to that."""
    if (folder / BACKUP_FILE).exists():  # an earlier sync was cut short
        return
    kept = (folder / path for path in (PARAMS_FILE, DVC_FILE, LOCK_FILE, Path("results")))
    with writing_whole(folder / BACKUP_FILE) as partial, zipfile.ZipFile(partial, "w") as archive:
        for file in (file for root in kept for file in files_in(root)):
            archive.write(file, file.relative_to(folder), zipfile.ZIP_DEFLATED)
    logger.info("%s keeps the old params, dvc.yaml, dvc.lock and results.", BACKUP_FILE)


def keep_released_recipes(params_file: Path) -> None:
    """Or else a key that the file lacks would take its new default, and change what trains."""
    document = read_yaml(params_file, comments=True)
    for name, values in _RELEASED_RECIPES.items():
        if isinstance(section := document.get(name), CommentedMap):
            for key in (key for key in values if key not in section):
                section.insert(0, key, values[key])
    write_whole(params_file, as_text(document).encode())


def write_records(workspace: Workspace) -> None:
    """From what `dvc.lock` says made each output. DVC then keeps them as it keeps any output."""
    from dvc.repo import Repo

    root = workspace.root
    if (root / _PACKAGE_LINK).is_symlink():
        (root / _PACKAGE_LINK).unlink()
    if not (root / LOCK_FILE).exists():
        return
    lock, missing = read_yaml(root / LOCK_FILE), []
    with Repo(str(root)) as repo:
        for label, entry in lock["stages"].items():
            if _lacks_record(entry):
                stage = stage_named(label)
                file, text = root / stage.record_path, _record(stage, entry).as_text().encode()
                file.parent.mkdir(parents=True, exist_ok=True)
                write_whole(file, text)
                repo.cache.local.add_bytes(md5 := content_hash(file), text)
                entry["outs"].append(
                    {"path": stage.record_path, "hash": "md5", "md5": md5, "size": len(text)}
                )
                if label in workspace.stages and not (root / stage.fill(stage.folder)).exists():
                    missing.append(label)
    with writing_whole(root / LOCK_FILE) as partial:
        YAML().dump(lock, partial)
    # A `dvc repro` before this sync has removed a stage's outputs, and then stopped.
    if missing:
        checkout = [sys.executable, "-m", "dvc", "checkout", "--quiet", "--allow-missing"]
        subprocess.run([*checkout, *missing], cwd=root, check=False)


def _locked(folder: Path) -> dict[str, Any]:
    return dict(read_yaml(folder / LOCK_FILE)["stages"]) if (folder / LOCK_FILE).exists() else {}


def _lacks_record(entry: dict[str, Any]) -> bool:
    is_stage = str(entry["cmd"]).startswith("python -m latsum run ")
    paths = [out["path"] for out in entry.get("outs", [])]
    return is_stage and not any(path.startswith(("data/records/", "code.yaml")) for path in paths)


def _record(stage: Stage, entry: dict[str, Any]) -> Record:
    params: dict[str, dict[str, Any]] = defaultdict(dict)
    for name, value in entry.get("params", {}).get(PARAMS_FILE.name, {}).items():
        section, _, key = name.partition(".")
        if isinstance(own := {key: value} if key else value, dict):
            params[section] |= own
    deps, outs = ({item["path"]: item["md5"] for item in entry[key]} for key in ("deps", "outs"))
    sources = [params[section][key] for section, key in (s.split(".") for s in stage.sources)]
    # DVC may spell a path in another way, such as without its `./`.
    by_place = {Path(path): md5 for path, md5 in deps.items()}
    recipe = Recipe(
        params=dict(params),
        architecture=None,
        code={},
        libraries={},
        sources={path: by_place[Path(path)] for path in sources if Path(path) in by_place},
        inputs={path: deps[path] for path in stage.input_paths() if path in deps},
    )
    outputs = {path: outs[path] for path in stage.output_paths() if path in outs}
    return Record(latsum=RELEASE, recipe=recipe, outputs=outputs)

"""Every key of `params.yaml` is tracked by exactly the stages that read it."""

from collections import defaultdict
from pathlib import Path

import pandas as pd
import pytest
from dvc.repo import Repo

from latsum.corpus import downloads
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.params import read_yaml
from latsum.section import Section
from tests.pipeline.projects import EVERY_SYSTEM, QUICK


@pytest.fixture
def readers(monkeypatch):
    """Fills with the stages that look at each key's value."""
    found, handed_out = defaultdict(set), {}
    params, part, items = Stage.params, Section.part, Section.__iter__

    def note(section, keys):
        if id(section) in handed_out:
            _, label, name = handed_out[id(section)]
            for key in set(keys) & set(type(section).model_fields):
                found[f"{name}.{key}"].add(label)

    def hand_out(stage, kind):
        section = params(stage, kind)
        (name,) = (name for name, declared in stage.section_types().items() if declared is kind)
        handed_out[id(section)] = section, stage.label, name  # kept, so that no id is reused
        return section

    def attribute(section, key):
        note(section, [key])
        return object.__getattribute__(section, key)

    monkeypatch.setattr(Stage, "params", hand_out)
    monkeypatch.setattr(Section, "__getattribute__", attribute, raising=False)
    monkeypatch.setattr(
        Section, "part", lambda s, base: note(s, base.model_fields) or part(s, base)
    )
    monkeypatch.setattr(Section, "__iter__", lambda s: note(s, vars(s)) or items(s))
    return found


def trackers():
    """The stages that DVC would rerun for each key."""
    params = read_yaml(Path("params.yaml"))
    with Repo() as repo:
        listed = {
            stage.name: {name for file in stage.params for name in file.params}
            for stage in repo.index.stages
        }
    return {
        f"{name}.{key}": {stage for stage, own in listed.items() if own & {name, f"{name}.{key}"}}
        for name, section in params.items()
        for key in section
    }


def test_every_key_is_tracked_by_exactly_the_stages_that_read_it(project, readers, monkeypatch):
    project.set(runs=EVERY_SYSTEM, **QUICK)
    # Some keys are read only beside certain values of others.
    project.set(latent={"optimizer": "adam", "baseline": "other_samples", "samples": 2})
    project.run_all()
    word = pd.read_parquet("data/vocabulary/seed-1/vocabulary.parquet").word.iloc[-1]
    Path("words.vec").write_text(f"1 2\n{word} 0.5 1.5\n")
    monkeypatch.setattr(downloads, "fetch", lambda *_, **__: Path("words.vec"))
    for source in ("file", "url"):
        project.set(embeddings={"source": source, "path": "words.vec", "dimension": 2})
        project.run("embeddings@1")

    tracked = trackers()
    assert {key: readers[key] for key in tracked} == tracked
    assert all(bool(stages) != key.startswith("runtime.") for key, stages in tracked.items())

"""Every param moves the digests of exactly the stages that read it."""

from collections import defaultdict
from pathlib import Path

import pandas as pd
import pytest

from latsum.corpus import downloads
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.params import SECTIONS
from latsum.pipeline.staleness import Workspace
from latsum.pipeline.systems import SYSTEMS
from latsum.section import Section
from tests.models.tiny_encoder import save_tiny_encoder
from tests.pipeline.projects import EVERY_SYSTEM, FEW_EXAMPLES, QUICK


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
    """The stages whose digests hold each key."""
    workspace = Workspace()
    found = {f"{name}.{key}": set() for name, own in SECTIONS.items() for key in own.model_fields}
    for label, stage in workspace.stages.items():
        for name, values in workspace.recipe(stage).params.items():
            for key in values if name != "runs" else ():
                found[f"{name}.{key}"].add(label)
    return found


@pytest.mark.slow
def test_every_key_is_tracked_by_exactly_the_stages_that_read_it(project, readers, monkeypatch):
    project.set(runs=EVERY_SYSTEM, **QUICK)
    encoder = save_tiny_encoder(Path("encoder"))
    project.set(bertsum={"encoder": f"./{encoder}", "max_tokens": 80, **FEW_EXAMPLES})
    # Some keys are read only beside certain values of others.
    project.set(latent={"optimizer": "adam", "baseline": "other_samples", "samples": 2})
    project.set(**{section: {"sentences": "auto"} for section in ("lead", "shipped", "predict")})
    project.set(score={"metrics": ["repetition"], "sample": 5})
    project.run_all()
    word = pd.read_parquet("data/vocabulary/seed-1/vocabulary.parquet").word.iloc[-1]
    Path("words.vec").write_text(f"1 2\n{word} 0.5 1.5\n")
    monkeypatch.setattr(downloads, "fetch", lambda *_, **__: Path("words.vec"))
    for source in ("file", "url"):
        project.set(embeddings={"source": source, "path": "words.vec", "dimension": 2})
        project.run("embeddings@1")
    project.set(predict={"words": 30})
    project.run("predict_oracle@1")

    for system in SYSTEMS.values():  # the report quotes these
        for limit in system.limits:
            readers[limit].add("report")
    # Each of these changes that stage's input in any case.
    readers["oracle.search"].add("predict_oracle@1")
    readers["predict.plotted_words"].add("report")
    tracked = trackers()
    assert {key: readers[key] for key in tracked} == tracked
    unread = ("runtime.", "bertscore.", "entailment.")  # the last two are off
    assert all(bool(stages) != key.startswith(unread) for key, stages in tracked.items())

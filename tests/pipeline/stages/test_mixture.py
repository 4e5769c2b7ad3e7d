"""A project of several corpora, each in its own layout and with its own weight."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from latsum.models.expect import objective
from latsum.models.expect.model import Expect
from tests.pipeline.projects import NO_SYSTEM, QUICK


@pytest.fixture
def mixed(project):
    """Raw stories with their splits, and tokenized notes with none."""
    shutil.copytree("data/sample", "corpora/stories")
    Path("corpora/notes").mkdir()
    notes = [
        f"valve v{n} leaks at p{n} . crew c{n} shut it . it rained on d{n} ." for n in range(60)
    ]
    table = pd.DataFrame({"id": range(60), "article": notes, "highlights": "a valve leaks ."})
    table.assign(highlights=[note[:22] for note in notes]).to_csv("corpora/notes/all.csv")
    project.set(runs=NO_SYSTEM | {"expect": [1]}, **QUICK)
    project.set(download={"source": "corpora", "path": "corpora"})
    project.run("download", "tokenize", "oracle")
    return project


def test_each_corpus_keeps_its_splits_and_form_and_trains_by_its_weight(mixed, monkeypatch):
    table = pd.read_parquet("data/tokenize")
    is_note = table.id.str.startswith("notes/")
    given = pd.read_json("data/sample/test.jsonl", lines=True).id
    assert set(table.id[~is_note & (table.split == "test")]) == set("stories/" + given)
    assert set(table.split[is_note]) == {"train", "validation", "test"}
    assert set(table.sentences[is_note].map(len)) == {3}

    seen, bundles = [], objective.bundles
    monkeypatch.setattr(
        objective, "bundles", lambda *given: seen.extend(given[0]) or bundles(*given)
    )
    mixed.set(expect={"weights": {"notes": 3, "stories": 0}, "batch_words": 2000, "min_count": 1})
    mixed.run("expect@1")
    assert len(seen) == 3 * sum(is_note & (table.split == "train"))
    stems = Expect.load(Path("data/models/expect/seed-1")).vocabulary
    assert stems.find("crew")
    assert not stems.find("said")

    mixed.set(expect={"weights": {"note": 1}})
    assert (
        "note, which is no corpus. They are notes, stories."
        in mixed.latsum("run", "expect@1").stderr
    )

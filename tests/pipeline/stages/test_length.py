"""Lengths that are fitted on validation."""

import json
import random
from pathlib import Path

import pandas as pd
import pytest

import latsum
from latsum.errors import LatsumError
from latsum.models.extractive.choosing import Length
from latsum.pipeline.params import check_params
from latsum.pipeline.stages.summaries import length as lengths
from latsum.pipeline.stages.summaries.length import best_length
from latsum.rouge.fast import score_documents
from tests.pipeline.project.corpora import reports, save
from tests.pipeline.projects import NO_SYSTEM


def leads_of(documents):
    return lambda length: ["\n".join(each[: length.sentences or 2]) for each in documents]


@pytest.mark.parametrize("seed", range(5))
def test_the_search_finds_what_trying_every_length_finds(seed):
    rng, words = random.Random(seed), [f"w{n}" for n in range(300)]
    documents = [[" ".join(rng.choices(words, k=8)) for _ in range(19)] for _ in range(30)]
    start, size = rng.randrange(5), rng.randint(2, 9)
    references = [["\n".join(each[start : start + size])] for each in documents]
    leads = leads_of(documents)
    every = {n: score_documents(leads(Length(n)), references)[..., 2].mean() for n in range(1, 20)}
    assert best_length(leads, references, "en") == Length(max(every, key=every.get))


def test_a_models_own_choice_wins_unless_a_number_is_better():
    documents = [["The pump failed.", "Crews came.", "It rained."]]
    for count, expected in ((2, Length()), (3, Length(3))):
        references = [["\n".join(documents[0][:count])]]
        assert best_length(leads_of(documents), references, "en", may_choose=True) == expected


def test_auto_follows_validation_alone_and_a_number_wins(project, monkeypatch):
    def fit(validation, sentences="auto"):
        rows = {"train": reports(3, 1), "validation": reports(14, validation)[3:]}
        for split, own in (rows | {"test": reports(20, 8)[14:]}).items():
            save(own, f"data/sample/{split}.jsonl")
        project.set(lead={"sentences": sentences})
        project.run("download", "tokenize", "predict_lead@1")
        table = latsum.load_table("predict_lead", "test")
        assert table.picks.map(len).tolist() == table.length.tolist()
        return set(table.length)

    monkeypatch.setattr(lengths, "DOCUMENTS_TRIED", 3)  # so that some shards give none
    project.set(runs=NO_SYSTEM | {"lead": [1]})
    project.set(download={"document_column": "text", "summary_column": "gist", "shard_size": 2})
    assert [fit(2), fit(5), fit(5, sentences=4)] == [{2}, {5}, {4}]


@pytest.mark.parametrize(("system", "section"), [("lexrank", "predict"), ("shipped", "shipped")])
def test_a_system_gets_its_best_length_and_the_command_has_it(project, system, section):
    def run(sentences):
        project.set(**{section: {"sentences": sentences}})
        project.run(f"predict_{system}@1", f"score_{system}@1")
        return latsum.load_table(f"score_{system}", "validation").filter(like="_f").mean(axis=None)

    table = pd.read_json("data/sample/validation.jsonl", lines=True)[:6]
    table = table.assign(highlights=table.highlights.str.split("\n").str[0])
    table.to_json("data/sample/validation.jsonl", orient="records", lines=True)
    project.set(runs=NO_SYSTEM | {system: [1]}, score={"engine": "fast"})
    project.run("download", "tokenize", "oracle")
    scores = {count: run(count) for count in (1, 2, 3)}
    best = max(scores, key=scores.get)
    assert run("auto") == scores[best]
    assert f"fitted on validation: {system} {best}." in project.latsum("run", "report").stderr
    command = json.loads(Path("results/best.json").read_text())["command"]
    assert command.endswith(f"--model {system} --sentences {best}")


@pytest.mark.parametrize("value", [0, 2.5, True, "Auto", None])
def test_a_length_that_is_neither_gets_one_message(value):
    with pytest.raises(
        LatsumError, match=r"mending:\n  lead.sentences: should be [^\n]*auto[^\n]*$"
    ):
        check_params({"runs": {"lead": [1]}, "lead": {"sentences": value}})

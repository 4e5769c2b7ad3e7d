"""One budget of words for every system, and the report's plot of several."""

import json
import random
import shlex
from pathlib import Path

import pandas as pd
import pytest

import latsum
from latsum.errors import LatsumError
from latsum.models.extractive.choosing import count_words
from latsum.pipeline.params import check_params
from latsum.pipeline.stages.corpus.oracle import OracleParams
from latsum.pipeline.stages.evaluation import score
from latsum.pipeline.stages.evaluation.cutting import as_written, cut
from latsum.pipeline.stages.summaries import length
from latsum.pipeline.stages.summaries.oracle import greedy_within
from latsum.rouge.fast import score_documents
from latsum.text.words import tokenize_sentence
from tests.pipeline.projects import NO_SYSTEM

RAW = 'The pump, they said, "didn\'t fail" (at first).\nIt cost $4,200.50 in all.'
TOKENS = "\n".join(map(tokenize_sentence, RAW.split("\n")))


@pytest.mark.parametrize(
    ("summary", "written", "budget", "kept"),
    [
        (TOKENS, RAW, 13, TOKENS),
        (TOKENS, RAW, 2, "the pump ,"),
        (TOKENS, RAW, 5, "the pump , they said , `` did n't"),
        (TOKENS, RAW, 9, "the pump , they said , `` did n't fail '' ( at first ) .\nit"),
        (TOKENS, TOKENS, 4, "the pump , they"),
        ("水 泵 坏 了 。 我 们", "水泵坏了。我们", 4, "水 泵 坏 了 。"),
        ("ポンプが壊れた", "ポンプが壊れた", 3, "ポンプ"),
        ("पानी की कमी", "पानी की कमी", 2, "पानी की"),
    ],
)
def test_a_summary_is_cut_by_the_words_that_its_writer_spaced(summary, written, budget, kept):
    assert cut(summary, written, budget) == kept


def test_a_summary_in_token_form_is_not_charged_for_its_punctuation():
    assert as_written([TOKENS], [RAW]) == [RAW]
    for source in ("", TOKENS, "Another text, which it was rewritten from."):
        assert count_words(*as_written([TOKENS], [source])) == len(RAW.split())


@pytest.mark.parametrize("seed", range(10))
def test_the_oracle_within_a_budget_is_the_plain_greedy_search(seed):
    rng, words = random.Random(seed), [f"w{n}" for n in range(40)]
    sentences = [" ".join(rng.choices(words, k=rng.randint(2, 14))) for _ in range(15)]
    references, budget = [" ".join(rng.choices(words, k=40))], rng.randint(3, 30)
    picks, best = [], 0
    while True:
        trials = [sorted([*picks, n]) for n in range(15) if n not in picks]
        texts = {tuple(own): "\n".join(sentences[n] for n in own) for own in trials}
        fitting = {own: text for own, text in texts.items() if len(text.split()) <= budget}
        f = score_documents([*fitting.values()], [references] * len(fitting))[:, :2, 2].mean(axis=1)
        if f.max(initial=0) <= best:
            break
        picks, best = list(fitting)[f.argmax()], f.max()
    found = greedy_within(
        budget, sentences, sentences, references, params=OracleParams(), language="en"
    )
    assert sorted(found) == list(picks)


def test_every_system_keeps_to_the_budget_and_the_command_repeats_it(project):
    systems = ["lead3", "lead", "lexrank", "shipped", "oracle"]
    project.set(runs=NO_SYSTEM | {name: [1] for name in [*systems, "outside"]})
    project.set(score={"engine": "fast"}, lead={"sentences": "auto"})
    project.set(predict={"words": 30, "plotted_words": []})
    test = pd.read_json("data/sample/test.jsonl", lines=True)
    Path("outside").mkdir()
    test.assign(summary=test.article).to_csv("outside/long.csv")
    test.assign(summary=[" ".join(text.split()[:30]) for text in test.article]).to_csv(
        "outside/exact.csv"
    )
    project.run_all()

    for system in systems:
        counts = latsum.load_table(f"predict_{system}").original.map(count_words)
        assert 15 < counts.mean() <= counts.max() <= 30
    metrics = json.loads(Path("results/metrics.json").read_text())
    assert {name: row["cut"] for name, row in metrics.items() if row["cut"]} == {"outside_long": 15}
    assert metrics["outside_long"]["rouge1"] == metrics["outside_exact"]["rouge1"]
    assert max(metrics, key=lambda name: metrics[name]["rouge2"]["f"]) == "oracle"
    notes = project.latsum("results").stderr
    for said in ("more than 30 words", "lead3 takes as many", "outside_long 15", "budget:30 words"):
        assert said in notes
        assert said in Path("results/table.md").read_text()
    assert "fitted" not in notes

    best = json.loads(Path("results/best.json").read_text())
    options = [*shlex.split(best["command"])[3:], "--format", "jsonl"]
    lines = project.latsum("summarize", "data/download/test.parquet", *options).stdout.splitlines()
    predicted = latsum.load_table(f"predict_{best['system']}").original.tolist()
    assert [json.loads(line)["summary"] for line in lines] == predicted


def test_a_budget_counts_the_characters_of_chinese(project):
    project.give_corpus(
        [("水泵坏了。工人来了。他们换了一个新的密封圈。", ["水泵坏了，工人换了密封圈。"])]
    )
    project.set(runs=NO_SYSTEM | {"lead3": [1], "outside": [1]}, tokenize={"language": "zh"})
    project.set(predict={"words": 9})
    Path("outside").mkdir()
    Path("outside/long.csv").write_text("id,summary\ntest0,水泵坏了，工人换了一个密封圈。", "utf-8")
    project.run("tokenize", "predict_lead3@1", "score_lead3@1", "score_outside@1")
    tables = latsum.load_table("score_lead3"), latsum.load_table("score_outside")
    summaries = ["".join(filter(str.isalnum, table.summary[0])) for table in tables]
    assert summaries == ["水泵坏了工人来了", "水泵坏了工人换了一"]


@pytest.mark.slow
def test_a_point_of_the_plot_is_the_table_at_that_budget(project, monkeypatch):
    for module in (length, score):
        monkeypatch.setattr(module, "DOCUMENTS_PLOTTED", 4)
    project.set(runs=NO_SYSTEM | {"textrank": [1]}, score={"engine": "fast"})
    project.set(download={"shard_size": 3}, predict={"plotted_words": [45, 5]})
    project.run_all()
    plot = pd.read_csv("results/plots/budgets.csv")
    assert plot.budget.fillna(0).tolist() == [0, 5, 45]
    assert set(plot.documents) == {4}
    assert plot.words[1] <= 5  # though few sentences are that short
    for point, words in enumerate([None, 5, 45]):
        project.set(predict={"words": words})
        project.run("predict_textrank@1", "score_textrank@1")
        means = latsum.load_table("score_textrank")[::4].filter(like="rouge").mean()
        assert plot.loc[point, means.index].tolist() == pytest.approx(means.tolist(), abs=1e-3)


@pytest.mark.parametrize(
    "values", [{"words": 0}, {"words": "auto"}, {"plotted_words": 50}, {"plotted_words": [0]}]
)
def test_a_budget_that_is_none_gets_one_message(values):
    with pytest.raises(LatsumError, match=r"mending:\n  predict\.\w*words: [^\n]*$"):
        check_params({"runs": {"lead": [1]}, "predict": values})

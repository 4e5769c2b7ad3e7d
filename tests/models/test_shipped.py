"""The shipped models: their files, and the figures that the docs give for them."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

from latsum import Summarizer
from latsum.models.shipped import FREQUENCIES, SHIPPED
from latsum.rouge.engines import score
from latsum.rouge.scores import MEASURES

ROOT = Path(__file__).parents[2]


def f_scores(model, documents, references):
    summaries = Summarizer.load(model).batch(list(documents))
    report = score(summaries, [[reference] for reference in references], "fast").report()
    return {measure: report[measure]["f"] for measure in MEASURES}


@pytest.mark.parametrize("name", ["general", "news"])
def test_it_is_small_and_holds_only_weights_and_hashes(name):
    files = list(SHIPPED[name].iterdir())
    assert {file.name for file in files} == {"model.json", "model.safetensors", "vocabulary.json"}
    assert sum(file.stat().st_size for file in [*files, FREQUENCIES]) <= 15_000_000
    hashes = json.loads((SHIPPED[name] / "vocabulary.json").read_text())["hashes"]
    assert all(re.fullmatch(r"[0-9a-f]{16}", each) for each in hashes)


def test_a_summary_grows_with_its_document_and_fills_a_budget():
    articles = list(pd.read_json(ROOT / "data/sample/train.jsonl", lines=True).article)
    summarizer, long = Summarizer.load(), "\n\n".join(articles[:40])
    assert len(summarizer(long).split()) > 2 * len(summarizer(articles[0]).split())
    for words in 50, 120, 500:
        assert 0.9 * words <= len(summarizer(long, words=words).split()) <= words


@pytest.mark.parametrize("name", ["general", "news"])
def test_it_beats_lead3_on_the_sample_which_it_never_saw(name):
    sample = pd.read_json(ROOT / "data/sample/train.jsonl", lines=True)
    shipped, lead = (f_scores(m, sample.article, sample.highlights) for m in (name, "lead3"))
    assert all(shipped[measure] > lead[measure] + 2 for measure in MEASURES)


def test_the_readmes_summary_is_the_one_that_it_writes(summarize):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    path, shown = re.search(r"\$ latsum summarize (\S+)\n(.*?)```", readme, re.S).groups()
    assert summarize(ROOT / path, "--model", "shipped").stdout.split() == shown.split()


@pytest.mark.slow
def test_the_published_row_is_this_models(cnndm):
    from latsum.text.tokenize import tokenize_reference

    test = pd.read_parquet(cnndm / "test.parquet")
    references = ("\n".join(tokenize_reference(text, tokenized=True)) for text in test.highlights)
    row = json.loads((ROOT / "docs/results/cnndm.json").read_text())["expect"]
    published = {measure: row[measure]["f"] for measure in MEASURES}
    assert f_scores("news", test.article, references) == pytest.approx(published, abs=0.02)

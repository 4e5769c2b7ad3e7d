"""One real `dvc repro` of the sample, and then edits to its params."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

from latsum.pipeline import systems
from latsum.rouge.engines import score

RUNS = {
    system: [1]
    for system in systems.SYSTEMS
    if system in (*systems.DEFAULT_SYSTEMS, "latent_tuned")
}
SYSTEMS = [system for system, seeds in RUNS.items() if seeds]
TABLES_PAGE = Path(__file__).parents[2] / "docs" / "tables.md"


@pytest.fixture(scope="module")
def _built(new_project):
    project = new_project()
    # Several shards, so that the sample takes the paths of a real corpus.
    project.set(runs=RUNS, download={"shard_size": 40})
    project.repro()
    return project


@pytest.fixture
def built(_built):
    """The finished project, put back as it was after each test."""
    names = ("params.yaml", "code.yaml", "dvc.lock", "results/metrics.json", "results/best.json")
    kept = {name: (_built.folder / name).read_bytes() for name in names}
    yield _built
    has_run = (_built.folder / "dvc.lock").read_bytes() != kept["dvc.lock"]
    for name, content in kept.items():
        (_built.folder / name).write_bytes(content)
    if has_run or not (_built.folder / "data/download").exists():
        assert _built.dvc("checkout", "--force").returncode == 0


def read_metrics(project):
    return json.loads((project.folder / "results/metrics.json").read_text())


def table(project, path):
    return pd.read_parquet(project.folder / "data" / f"{path}.parquet")


def test_the_metrics_are_the_scores_of_each_systems_summaries(built):
    metrics = read_metrics(built)
    assert list(metrics) == SYSTEMS
    references = [list(group) for group in table(built, "tokenize/test").references]
    for system, row in metrics.items():
        summaries = table(built, f"predict/{system}/seed-1/test").summary.tolist()
        expected = score(summaries, references, "fast").report()
        assert "engine:perl" in row["signature"]
        assert all(row[name] == expected[name] for name in ("rouge1", "rouge2", "rougeL"))
        assert system == "oracle" or row["rouge1"]["f"] < metrics["oracle"]["rouge1"]["f"]


def test_summaries_are_the_picked_sentences_in_the_documents_own_words(built):
    documents, tokens = table(built, "download/test"), table(built, "tokenize/test")
    predictions = table(built, "predict/latent/seed-1/test")
    scores = table(built, "rank/latent/seed-1/test").scores
    for text, spans, row, found in zip(
        documents.document, tokens.itertuples(), predictions.itertuples(), scores, strict=True
    ):
        assert sorted(found[row.picks]) == sorted(found)[-3:]
        assert row.original.split("\n") == [
            text[spans.starts[i] : spans.ends[i]] for i in row.picks
        ]
        assert row.summary.split("\n") == list(spans.sentences[row.picks])


def test_the_first_run_shows_latents_reward_rising(built):
    rewards = table(built, "models/latent/seed-1/curve").reward.dropna()
    assert rewards.tail(50).mean() > 1.08 * rewards.head(50).mean()
    assert read_metrics(built)["latent"] != read_metrics(built)["extract"]


def test_the_first_runs_compressor_shortens_sentences_and_keeps_to_their_words(built):
    sources, rewrites = (
        [line.split() for text in table(built, path).summary for line in text.split("\n")]
        for path in ("predict/latent/seed-1/test", "predict/latent_compress/seed-1/test")
    )
    pairs = list(zip(sources, rewrites, strict=True))
    assert all(len(rewrite) <= len(source) for source, rewrite in pairs)
    is_own = [word in source for source, rewrite in pairs for word in rewrite]
    assert len(is_own) < 0.95 * sum(map(len, sources))
    assert sum(is_own) > 0.95 * len(is_own)


@pytest.mark.parametrize(
    ("system", "feedback"),
    [("extract", "label"), ("extract_marginal", "marginal"), ("latent", "label")],
)
def test_each_row_has_the_weights_that_were_best_under_its_own_decoding(built, system, feedback):
    description = json.loads((built.folder / f"data/models/{system}/seed-1/model.json").read_text())
    assert description["settings"]["feedback"] == feedback
    scores = table(built, f"score/{system}/seed-1/validation").filter(regex="_f$")
    best = table(built, f"models/{system}/seed-1/curve").validation_score.max()
    assert scores.to_numpy().mean() == pytest.approx(best, abs=0.01)


def test_one_id_joins_the_tables_across_shards(built):
    documents, oracle = table(built, "tokenize/train"), table(built, "oracle/train")
    rewards, pairs = table(built, "rewards/seed-1/train"), table(built, "pairs/seed-1/train")
    assert len(documents) == 70
    assert documents.id.tolist() == oracle.id.tolist() == rewards.id.tolist()
    lengths = documents.sentences.map(len).tolist()
    assert lengths == oracle.labels.map(len).tolist() == rewards.scores.map(len).tolist()
    for pair in pairs.merge(documents, on="id").merge(rewards, on="id").itertuples():
        assert pair.source == pair.sentences[pair.sentence]
        assert pair.target == pair.highlights[pair.highlight]


def test_the_docs_list_every_column_of_every_table(built):
    sections = re.split(r"^## ", TABLES_PAGE.read_text(), flags=re.M)[1:]
    documented = {section.split()[0]: set(re.findall(r"`(\w+)`", section)) for section in sections}
    files = list((built.folder / "data").rglob("*.parquet"))
    made = {file.relative_to(built.folder).parts[1] for file in files}
    assert made == set(documented) - {"candidates", "records"}  # test_table.py checks the first
    for file in files:
        assert set(pd.read_parquet(file)) <= documented[file.relative_to(built.folder).parts[1]]


def test_dvc_shows_the_metrics_and_the_curves(built):
    shown = json.loads(built.dvc("metrics", "show", "--json").stdout)
    assert shown[""]["data"]["results/metrics.json"]["data"] == read_metrics(built)
    plots = built.dvc("plots", "show", "--json").stdout
    for measure in ("reward", "summary_sentences", "entropy", "validation_rouge2"):
        assert f"latent-1-{measure}.csv" in plots


def test_the_table_says_that_the_sample_is_too_small(built, monkeypatch):
    monkeypatch.chdir(built.folder)
    result = built.latsum("results")
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["System", *SYSTEMS]
    assert "too small to rank systems" in result.stderr


def test_a_second_run_does_nothing_even_on_another_runtime(built):
    built.set(runtime={"workers": 2, "device": "cpu"})
    assert built.repro() == []


def test_alpha_reruns_only_latent_and_the_report(built):
    before = read_metrics(built)["latent"]
    built.set(latent={"alpha": 0.9})
    ran = built.repro()
    assert read_metrics(built)["latent"] != before
    assert ran[0] == "latent@1"
    assert ran[-1] == "report"
    assert all("latent" in stage and "tuned" not in stage for stage in ran[:-1])


def test_a_system_switched_off_leaves_the_report_and_takes_its_stages(built):
    built.set(runs={"latent": [], "latent_tuned": [], "latent_compress": []})
    built.set(pairs={"measures": ["rouge1"]}, compressor={"epochs": 1})
    assert built.repro() == ["report"]
    assert list(read_metrics(built)) == [system for system in SYSTEMS if "latent" not in system]
    curves = {file.name.partition("-")[0] for file in (built.folder / "results/curves").iterdir()}
    assert "extract" in curves
    assert curves <= set(read_metrics(built))


@pytest.mark.slow
def test_a_stage_repeats_byte_for_byte_with_more_workers(built):
    locked = (built.folder / "dvc.lock").read_bytes()
    built.set(runtime={"workers": 2})
    stages = ["embeddings@1", "extractor@1", "rewards@1", "score_lead3@1"]
    assert built.repro("--force", "--single-item", *stages) == stages
    assert (built.folder / "dvc.lock").read_bytes() == locked


def test_a_failed_stage_exits_non_zero_and_dvc_records_nothing(built):
    locked = (built.folder / "dvc.lock").read_bytes()
    built.set(download={"document_column": "body"})
    result = built.dvc("repro")
    assert result.returncode != 0
    assert "highlights" in result.stderr  # the real columns
    assert "Traceback" not in result.stderr
    assert (built.folder / "dvc.lock").read_bytes() == locked
    assert not (built.folder / "data/download").exists()

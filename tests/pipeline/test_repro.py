"""One real `dvc repro` of the sample, and then edits to its params."""

import json
import re
from pathlib import Path

import duckdb
import matplotlib
import pandas as pd
import polars
import pytest
from matplotlib import pyplot

import latsum
from latsum.pipeline import systems
from latsum.pipeline.params import load_params, read_yaml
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
    names = (
        "params.yaml",
        "code.yaml",
        "dvc.lock",
        "results/metrics.json",
        "results/best.json",
        "results/validation.json",
    )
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
    stages = {
        file: file.relative_to(built.folder).parts[1].removesuffix(".parquet") for file in files
    }
    absent = {"candidates", "measures", "records", "totals"}  # test_table.py checks the first
    assert set(stages.values()) == set(documented) - absent
    for file in files:
        assert set(pd.read_parquet(file)) - {"split", "system", "seed"} <= documented[stages[file]]


def test_dvcs_metrics_are_the_validation_scores_and_fit_a_terminal(built):
    shown = built.dvc("metrics", "show").stdout.splitlines()
    figures = dict(zip(*(line.split()[1:] for line in shown if line.strip()), strict=True))
    assert set(figures) == set(SYSTEMS) - {"oracle"}
    totals = json.loads((built.folder / "data/totals/latent/seed-1/totals.json").read_text())
    mean = sum(totals["validation"][name]["f"] for name in ("rouge1", "rouge2", "rougeL")) / 3
    assert float(figures["latent"]) == pytest.approx(mean, abs=0.006)
    assert max(len(line.rstrip()) for line in shown) <= 120


def test_dvc_draws_every_plot(built):
    plots = json.loads(built.dvc("plots", "show", "--json").stdout)
    assert "errors" not in plots
    for measure in ("reward", "summary_sentences", "entropy", "validation_rouge2"):
        assert f"results/curves/latent-1-{measure}.csv" in plots["data"]

    def systems(title):
        (plot,) = (own for name, (own,) in plots["data"].items() if name.endswith(title))
        return {point["system"] for point in plot["content"]["data"]["values"]}

    assert systems("ROUGE by system") == {*SYSTEMS} - {"oracle"}
    assert systems("Summary lengths") == {*SYSTEMS, "references"}
    assert systems("Positions of picked sentences") == {*SYSTEMS}
    assert "latent@1, validation" in systems("Reward in training")


@pytest.mark.parametrize(
    "name", ["download", "tokenize", "oracle", "pairs", "rewards", "rank", "predict", "score"]
)
def test_a_stages_whole_folder_is_one_table_in_pandas_polars_and_duckdb(built, name):
    folder = built.folder / "data" / name
    parts = {file: pd.read_parquet(file) for file in folder.rglob("*") if file.is_file()}
    for file, part in parts.items():
        assert set(part.split) == {file.stem}
        if name in ("rank", "predict", "score"):
            assert set(part.system) == {file.parent.parent.name}
    shape = (
        sum(map(len, parts.values())),
        len({column for part in parts.values() for column in part}),
    )
    assert pd.read_parquet(folder).shape == polars.read_parquet(folder).shape == shape
    assert duckdb.read_parquet(f"{folder}/**/*.parquet").shape == shape


def test_a_sentences_reward_terms_are_those_of_the_compressor(built):
    sentences = latsum.load_sentences("test", project=built.folder)
    highlights = (
        latsum.load_table("rewards", "test", project=built.folder).set_index("id").highlights
    )
    compressor = latsum.Compressor.load(built.folder / "data/models/compressor/seed-1")
    alpha = load_params(built.folder / "params.yaml")["latent"].alpha
    for row in sentences.sample(6, random_state=0).itertuples():
        for text in (row.tokens, row.text):
            scores = [compressor.score(text, highlight) for highlight in highlights[row.id]]
            assert row.reward_scores == pytest.approx(scores, rel=1e-4)
        expected = alpha * max(scores) + (1 - alpha) * sum(scores) / len(scores)
        assert row.reward == pytest.approx(expected, rel=1e-4)
    assert {"extract_score", "latent_score"} <= set(sentences)


def test_the_compressor_rewrites_a_sentence_as_the_pipeline_does(built):
    picked, rewritten = (
        table(built, f"predict/{system}/seed-1/test").summary[0].splitlines()
        for system in ("latent", "latent_compress")
    )
    compressor = latsum.Compressor.load(built.folder / "data/models/compressor/seed-1")
    search = load_params(built.folder / "params.yaml")["latent_compress"]
    options = {"beam_size": search.beam_size, "min_words": search.min_words}
    assert [compressor.compress(sentence, **options) for sentence in picked] == rewritten
    with pytest.raises(latsum.LatsumError, match="Expected a sentence"):
        compressor.score(" ", "A highlight")


@pytest.mark.slow
def test_the_example_notebook_runs(built, monkeypatch):
    matplotlib.use("svg")
    monkeypatch.setattr(pyplot, "show", lambda: drawn.append(pyplot.close()))
    (built.folder / "docs/examples").mkdir(parents=True)
    monkeypatch.chdir(built.folder / "docs/examples")
    names, drawn = {}, []
    for cell in json.loads((TABLES_PAGE.parent / "examples/latent.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert len(drawn) == 3
    assert names["row"].latent_picked
    assert not names["row"].label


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


@pytest.mark.slow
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
    locked = read_yaml(built.folder / "dvc.lock")["stages"]["download"]
    built.set(runtime={"workers": 2})
    stages = ["embeddings@1", "extractor@1", "rewards@1", "score_lead3@1"]
    assert built.repro("--force", "--single-item", *stages) == stages
    assert read_yaml(built.folder / "dvc.lock")["stages"]["download"] == locked


def test_a_failed_stage_exits_non_zero_and_dvc_records_nothing(built):
    locked = read_yaml(built.folder / "dvc.lock")["stages"]["download"]
    built.set(download={"document_column": "body"})
    result = built.dvc("repro")
    assert result.returncode != 0
    assert "highlights" in result.stderr  # the real columns
    assert "Traceback" not in result.stderr
    assert read_yaml(built.folder / "dvc.lock")["stages"]["download"] == locked
    assert not (built.folder / "data/download").exists()

import json
import shutil
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import latsum
from latsum.pipeline.report.metrics import mean_over_seeds
from tests.pipeline.projects import NO_SYSTEM, QUICK

DOCUMENT = (
    "The pump failed on Monday. Crews found a cracked seal. Water reached the lower hall. "
    "A new seal arrived on Tuesday. The plant reopened on Friday."
)


@pytest.fixture
def odd_corpus(project):
    project.give_corpus(
        [
            (DOCUMENT, ["The plant reopened on Friday", "Pump fails\nCrews found a seal"]),
            (DOCUMENT, ["Zebras graze"]),
            ("The pump\nfailed today.", ["The pump failed today."]),
            ("Насос сломался. Пришла весна.", ["Насос сломался"]),
            (DOCUMENT, ["Water reached the lower hall"]),
        ]
    )
    project.set(score={"engine": "fast"})
    project.run("tokenize", "oracle")


def test_skipped_rows_are_listed_with_reasons(project):
    with Path("data/sample/validation.jsonl").open("a") as file:
        file.write(json.dumps({"id": "blank", "article": " ", "highlights": "No article"}))
    project.run("download")
    (row,) = latsum.load_table("download", "skipped").itertuples()
    assert (row.split, row.id) == ("validation", "blank")
    assert "document" in row.reason


def test_a_hard_wrapped_copy_of_the_reference_scores_100(project, odd_corpus):
    project.run("predict_lead3@1", "score_lead3@1")
    assert (
        pd.read_parquet("data/predict/lead3/seed-1/test.parquet").original[2]
        == "The pump failed today."
    )
    scores = pd.read_parquet("data/score/lead3/seed-1/test.parquet").set_index("id")
    assert scores.loc["test2", ["rouge1_f", "rouge2_f", "rougeL_f"]].tolist() == [100] * 3
    assert scores.loc["test1", "rouge1_f"] == 0


def test_odd_documents_go_through_every_model(project, odd_corpus):
    project.set(extractor={"max_sentences": 2, "epochs": 1}, rewards={"max_sentences": 3})
    project.set(compressor={"epochs": 1}, latent={"epochs": 1})
    project.run("vocabulary@1", "embeddings@1")
    log = project.latsum("run", "extractor@1").stderr
    labels = pd.read_parquet("data/oracle/train.parquet").labels
    assert (
        f"{sum(sum(row[2:]) for row in labels)} of {sum(map(sum, labels))} oracle sentences" in log
    )
    assert "2 documents have no oracle sentence" in log

    project.run("pairs@1", "compressor@1", "rewards@1", "latent@1", "rank_latent@1")
    project.run("predict_latent@1", "predict_latent_compress@1")
    assert np.shape(pd.read_parquet("data/rewards/seed-1/train.parquet").scores[0].tolist()) == (
        3,
        3,
    )
    scored = pd.read_parquet("data/rank/latent/seed-1/test.parquet").scores.map(len)
    assert scored.tolist() == [5, 5, 1, 2, 5]
    summaries = pd.read_parquet("data/predict/latent_compress/seed-1/test.parquet").summary
    assert [len(text.splitlines()) for text in summaries] == [3, 3, 1, 2, 3]


def test_the_control_has_latents_start_and_schedule_and_learns_the_labels(project):
    project.set(**QUICK, runs={"latent_control": [1]})
    project.set(latent={"epochs": 2, "start_from": "extract_marginal", "feedback": "marginal"})
    project.run("download", "tokenize", "oracle", "vocabulary@1", "embeddings@1", "extractor@1")
    project.run("extractor_marginal@1", "pairs@1", "compressor@1", "rewards@1")
    project.run("latent@1", "latent_control@1")
    start, latent, control = (
        pd.read_parquet(f"data/models/{system}/seed-1/curve.parquet")
        for system in ("extract_marginal", "latent", "latent_control")
    )
    assert control.step.tolist() == latent.step.tolist()
    assert control.validation_score[0] == latent.validation_score[0]
    assert latent.validation_score[0] == start.validation_score[start.kept].item()
    assert set(control) - set(latent) == {"loss"}
    assert "reward" in set(latent) - set(control)


def test_pretrained_vectors_reach_the_table(project):
    Path("mine.vec").write_text("3 2\nThe 1 2 \nzzzz 3 4 \na 5 6 \n")
    project.set(embeddings={"source": "file", "path": "mine.vec", "dimension": 2})
    project.run("download", "tokenize", "vocabulary@1")
    assert project.latsum("run", "embeddings@1").stderr.startswith("2 of ")
    vectors = pd.read_parquet("data/embeddings/seed-1/vectors.parquet").set_index("word")
    assert vectors.vector[vectors.found].map(list).to_dict() == {"the": [1, 2], "a": [5, 6]}
    assert vectors.vector.map(tuple).is_unique


def test_stories_are_split_and_labelled(project):
    Path("stories").mkdir()
    for number in range(40):
        story = f"Pump {number} failed\n\nCrews mended it.\n\n@highlight\n\nCrews mended it\n"
        Path(f"stories/{number}.story").write_text(story)
    project.set(download={"source": "stories", "path": "stories", "test_share": 0.3})
    project.run("download", "tokenize", "oracle")
    labels = pd.read_parquet("data/oracle")
    assert labels.picks.map(list).tolist() == [[1]] * 40
    assert labels.gains.map(list).tolist() == [[100]] * 40


def test_a_table_of_a_later_format_is_refused(project):
    project.run("download")
    table = pq.read_table("data/download/test.parquet")
    assert table.schema.metadata[b"latsum.format_version"] == b"2"
    later = table.replace_schema_metadata({"latsum.format_version": "3"})
    pq.write_table(later, "data/download/test.parquet")
    with pytest.raises(latsum.LatsumError, match="later latsum"):
        latsum.load_table("download", stale=True)


def test_a_row_is_the_mean_over_seeds():
    def totals(f):
        scores = {name: {"f": f, "low": f - 1} for name in ("rouge1", "rouge2", "rougeL")}
        return {**scores, "summary_tokens": 2 * f, "documents": 7, "signature": "s"}

    row = mean_over_seeds([totals(38), totals(40), totals(42)], "test")
    assert row["rouge2"] == {"f": 40, "low": 39, "seed_deviation": 2}
    assert (row["summary_tokens"], row["seeds"], row["documents"]) == (80, 3, 7)


def test_markdown_is_left_out_and_tokenized_one_line_references_are_split(project):
    document = "it failed .\n\n```\nstart ( pump )\n```\n\nit rained ."
    project.give_corpus([(document, ["pump fails . rain falls ."])])
    project.run("tokenize")
    (row,) = pd.read_parquet("data/tokenize/test.parquet").itertuples()
    assert row.sentences.tolist() == ["it failed .", "it rained ."]
    assert document[row.starts[1] : row.ends[1]] == "it rained ."
    assert row.references.tolist() == ["pump fails .\nrain falls ."]


def test_the_beam_finds_the_labels_that_brute_force_does_and_greedy_does_not(project):
    sentences = ["ant bee cow dog fox .", "ant bee cow .", "dog elk gnu .", "yak ."]
    reference = "ant bee cow dog elk gnu ."
    project.give_corpus([(" ".join(sentences), [reference])])

    def f(picks):
        scores = latsum.score_pair("\n".join(sentences[pick] for pick in picks), reference)
        return (scores["rouge1_f"] + scores["rouge2_f"]) / 2

    best = max((picks for size in (1, 2, 3, 4) for picks in combinations(range(4), size)), key=f)
    project.run("tokenize", "oracle")
    assert f(sorted(latsum.load_table("oracle").picks[0])) < f(best)
    project.set(oracle={"search": "beam"})
    project.run("oracle")
    (row,) = latsum.load_table("oracle").itertuples()
    assert (tuple(sorted(row.picks)), sum(row.gains)) == (best, pytest.approx(f(best), abs=0.01))


def test_pairs_below_the_least_score_are_left_out(project, odd_corpus):
    project.run("pairs@1")
    every = latsum.load_table("pairs")
    project.set(pairs={"min_score": 60})
    project.run("pairs@1")
    assert 0 < len(kept := latsum.load_table("pairs")) < len(every)
    assert kept.equals(every[every.score >= 60].reset_index(drop=True))


@pytest.mark.slow
def test_seeds_share_one_compressor_by_the_steps_in_the_docs(project):
    shared = ("vocabulary", "embeddings", "pairs", "models/compressor", "rewards")
    project.set(**QUICK, runs=NO_SYSTEM | {"extract": [1, 2], "latent": [1, 2]})
    project.repro("rewards@1")
    stages = [Path(folder).name for folder in shared]
    for folder, stage in zip(shared, stages, strict=True):
        shutil.copy(f"data/records/{stage}@1.json", f"data/records/{stage}@2.json")
        shutil.copytree(f"data/{folder}/seed-1", f"data/{folder}/seed-2")
    project.freeze(*stages)
    ran = project.repro()
    assert {"extractor@2", "latent@2", "report"} <= set(ran)
    assert not {"embeddings@2", "compressor@2", "rewards@2"} & set(ran)
    assert json.loads(Path("results/metrics.json").read_text())["latent"]["seeds"] == 2

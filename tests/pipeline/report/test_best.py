"""The baselines, and the command that the run ends with."""

import json
import shlex
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import latsum
from latsum.pipeline.params import load_params
from latsum.pipeline.report.best import Commands, best_notes, best_system
from latsum.pipeline.report.gains import training_gain
from latsum.pipeline.stages.corpus.tokenize import TokenizeParams
from latsum.pipeline.stages.summaries.params import LeadParams, PredictParams, ShippedParams
from latsum.pipeline.systems import SYSTEMS

ALL_OFF = {system: [] for system in SYSTEMS}
GERMAN = [
    "Am 3. Mai fiel die Pumpe aus. Das Werk stand still.",
    "Am 3. Mai fiel die Pumpe aus. Das Werk stand still.",
    "Am 3. Mai fiel die Pumpe im Keller aus",
    "Die Häuser am Fluss blieben trocken.",
    "Ein Haus neben dem Werk bekam neue Pumpen.",
    "Im Keller fand man eine gerissene Dichtung.",
    "Am Freitag öffnete das Werk wieder.",
]


def commands(**text):
    text = TokenizeParams(input="auto", **text)
    return Commands(text, PredictParams(sentences=2), LeadParams(sentences=5), ShippedParams())


def totals(**systems):
    def scores(f):
        return {"rouge1": {"f": f + 10}, "rouge2": {"f": f - 15}, "rougeL": {"f": f + 5}}

    return {name: dict(enumerate(map(scores, seeds), 1)) for name, seeds in systems.items()}


def test_the_best_mean_over_seeds_wins_and_offers_its_best_seed():
    runs = totals(oracle=[90], latent_compress=[80], extract=[40, 20], expect=[31, 35], lead=[32])
    assert best_system(runs, commands()) == {
        "system": "expect",
        "seed": 2,
        "score": 33,
        "command": "latsum summarize FILE --model data/models/expect/seed-2",
        "format_version": 1,
    }


@pytest.mark.parametrize(
    ("system", "options"), [("shipped", "shipped --language de"), ("lead", "lead5 --language de")]
)
def test_the_command_names_the_language(system, options):
    command = best_system(totals(**{system: [40]}), commands(language="de"))["command"]
    assert command == f"latsum summarize FILE --model {options}"


def test_the_winner_is_chosen_on_validation_and_ends_both_reports(project):
    project.set(runs=ALL_OFF | {"lead3": [1], "lexrank": [1], "oracle": [1]})
    project.set(score={"engine": "fast"})
    project.run("download", "tokenize", "oracle")
    for system, splits in {"lead3": (30, 40), "lexrank": (31, 20), "oracle": (60, 60)}.items():
        project.run(f"predict_{system}@1", f"score_{system}@1")
        file = Path(f"data/totals/{system}/seed-1/totals.json")
        totals = json.loads(file.read_text())
        for split, f in zip(("validation", "test"), splits, strict=True):
            for measure in ("rouge1", "rouge2", "rougeL"):
                totals[split][measure]["f"] = f
        file.write_text(json.dumps(totals))
    project.freeze("score_lead3", "score_lexrank", "score_oracle")  # or those edits make them stale
    command = "  latsum summarize FILE --model lexrank --sentences 3\n"
    assert command in project.latsum("run", "report").stderr
    assert project.latsum("results").stderr.endswith(command)
    assert "<h3>lexrank&#39;s biggest " in Path("results/report.html").read_text()

    project.set(runs={"lead3": [], "lexrank": []})
    assert "can run none of these systems" in project.latsum("run", "report").stderr


@pytest.mark.parametrize(
    ("gain", "words"),
    [(4, "Training beat"), (-4, "Training lost to"), (0, "Training did not clearly beat")],
)
def test_the_run_says_whether_training_beat_the_shipped_model(gain, words):
    shipped = np.random.default_rng(0).uniform(20, 40, (30, 3))
    noise = np.tile([[1], [-1]], (15, 3))
    f = {"shipped": shipped, "extract": shipped + 9, "expect": shipped + gain + noise}
    run = SimpleNamespace(
        systems={name: SimpleNamespace(f=own) for name, own in f.items()},
        models={"extract": {}, "expect": {}},
        totals={"validation": totals(shipped=[50], extract=[30], expect=[31])}.get,
        split="test",
    )
    found = training_gain(run)
    half_width = 1.96 / 30**0.5
    assert found["system"] == "expect"
    expected = [gain - half_width, gain, gain + half_width]
    assert [found[key] for key in ("low", "gain", "high")] == pytest.approx(expected, abs=0.1)
    note = next(best_notes({"training_gain": found}))
    assert note.startswith(
        f"{words} the shipped model: expect's gain in mean F1 on test is {gain:+.2f}"
    )


@pytest.fixture
def german(project):
    # The same text in two splits would leave one of them.
    texts = {
        "train": ["Der Kran im Hafen steht.", "Ein Seil ist gerissen.", "Niemand kam zu Schaden."],
        "validation": ["Die Brücke bleibt zu.", "Busse fahren einen Umweg.", "Das dauert lange."],
        "test": GERMAN,
    }
    for split, lines in texts.items():
        rows = [
            {"id": f"{split}{turn}", "article": "\n".join(lines[turn:] + lines[:turn])}
            | {"highlights": lines[0]}
            for turn in range(5)
        ]
        Path(f"data/sample/{split}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    project.set(tokenize={"language": "de", "sentence_per_line": True, "abbreviations": ["Kpt."]})
    project.set(lead={"sentences": 2})
    project.set(predict={"sentences": 4}, extractor={"epochs": 1}, embeddings={"epochs": 1})
    return project


def check_the_command_repeats(project, system):
    params = load_params()
    sections = (params[name] for name in ("tokenize", "predict", "lead", "shipped"))
    command = best_system(totals(**{system: [1]}), Commands(*sections))["command"]
    given = ["data/download/test.parquet", *shlex.split(command)[3:], "--format", "jsonl"]
    result = project.latsum("summarize", *given)
    assert result.exit_code == 0, result.stderr
    predicted = pd.read_parquet(f"data/predict/{system}/seed-1/test.parquet").original.tolist()
    assert [json.loads(line)["summary"] for line in result.stdout.splitlines()] == predicted
    return predicted


@pytest.mark.parametrize("system", ["lead", "lexrank", "textrank"])
def test_the_command_repeats_a_baselines_summaries(german, system):
    german.set(runs=ALL_OFF | {system: [1]})
    german.run("download", "tokenize", f"predict_{system}@1")
    summaries = check_the_command_repeats(german, system)
    if system == "lead":
        assert summaries[0].splitlines() == [GERMAN[0], GERMAN[2]]
        return
    assert any(summary.count("3. Mai") == 2 for summary in summaries)
    german.set(predict={"trigram_blocking": True})
    german.run(f"predict_{system}@1")
    assert all(text.count("3. Mai") == 1 for text in check_the_command_repeats(german, system))


def test_a_trained_extractor_remembers_its_language_and_blocks_trigrams(german):
    german.set(predict={"sentences": 5, "trigram_blocking": True})
    german.run("download", "tokenize", "oracle", "vocabulary@1", "embeddings@1", "extractor@1")
    german.run("rank_extract@1", "predict_extract@1")
    settings = json.loads(Path("data/models/extract/seed-1/model.json").read_text())["settings"]
    assert (settings["language"], settings["sentence_per_line"]) == ("de", True)
    assert settings["abbreviations"] == ["Kpt."]
    assert all(text.count("3. Mai") == 1 for text in check_the_command_repeats(german, "extract"))
    paragraph = " ".join(GERMAN[3:])  # one line, which is still not one sentence
    summarizer = latsum.Summarizer.load("data/models/extract/seed-1")
    assert summarizer(paragraph, sentences=1) in GERMAN


def test_the_command_repeats_the_shipped_models_summaries(project):
    project.set(runs=ALL_OFF | {"shipped": [1]}, shipped={"sentences": 1})
    project.run("download", "tokenize", "predict_shipped@1")
    assert all("\n" not in summary for summary in check_the_command_repeats(project, "shipped"))


def test_the_command_repeats_them_in_another_language(german):
    german.set(runs=ALL_OFF | {"shipped": [1]})
    german.run("download", "tokenize", "predict_shipped@1")
    for summary in check_the_command_repeats(german, "shipped"):
        assert summary
        assert set(summary.splitlines()) <= set(GERMAN)

import itertools
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from latsum import LatsumError, Summarizer
from tests.texts import DOC, LEAD, SENTENCES


@pytest.fixture
def lead():
    return Summarizer.load("lead3")


def test_a_summary_is_a_string_that_knows_its_sentences(lead):
    summary = pickle.loads(pickle.dumps(lead(DOC)))
    assert str(summary) == json.loads(json.dumps(summary)) == LEAD
    assert summary.sentences[1] == (SENTENCES[1], 27, 54, 0.5, None, None)


@pytest.mark.parametrize("dtype", [object, "string"])
def test_a_pandas_column_keeps_its_index_and_may_have_gaps(lead, dtype, caplog, tmp_path):
    frame = pd.DataFrame(
        {"text": [None, DOC, np.nan, pd.NA, "It rained."]}, [9, 3, 3, 7, 1], dtype=dtype
    )
    frame["summary"] = lead.batch(frame["text"], sentences=1)
    assert frame["summary"].tolist() == ["", SENTENCES[0], "", "", "It rained."]
    assert frame["summary"].iloc[1].sentences[0].end == 26
    assert "Row 7: there is no text" in caplog.text
    frame.to_parquet(tmp_path / "out.parquet")
    assert (
        pd.read_parquet(tmp_path / "out.parquet")["summary"].tolist() == frame["summary"].tolist()
    )


@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_a_document_may_be_a_list_of_sentences(lead, kind):
    sentences = kind(["no stop here", "Two. In one", "third", "fourth"])
    assert lead.batch([sentences]) == ["no stop here\nTwo. In one\nthird"]


def test_a_stream_is_lazy(lead):
    assert list(itertools.islice(lead.stream(itertools.repeat(DOC)), 40)) == [LEAD] * 40


def test_many_warnings_are_counted(lead, caplog):
    assert all(summary.warnings for summary in lead.batch([""] * 25))
    assert len(caplog.messages) == 11
    assert "15 more documents" in caplog.messages[-1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda lead: lead([DOC, DOC]), "use batch"),
        (lambda lead: lead(Path("absent.txt")), "Cannot read absent.txt"),
        (lambda lead: lead(Path("rows.csv")), "is a table"),
        (lambda lead: lead.batch(DOC), "not a str"),
        (lambda lead: lead.batch(pd.DataFrame({"text": [DOC]})), "not a DataFrame"),
        (lambda lead: lead.batch([DOC, b"bytes"]), "Row 1 holds a bytes"),
        (lambda lead: lead.batch(None), "not a NoneType"),
        (lambda lead: lead.stream(5), "not a int"),
        (lambda lead: lead.batch(np.array(DOC)), "not a ndarray"),
        (lambda lead: lead.batch([[["nested"]]]), "Row 0.*a list value"),
        (lambda lead: lead.batch([DOC], sentence=1), "has no sentence"),
        (lambda lead: lead(DOC.encode("utf-16-le").decode()), "NUL"),
        (lambda lead: lead(DOC, ratio="0.5"), "must be a number"),
        (lambda lead: lead(DOC, ratio=np.array([0.1, 0.5])), "must be a number"),
        (lambda lead: lead(DOC, words=True), "whole number"),
        (lambda lead: lead.load(5), "The model is 5"),
        (lambda lead: lead.load("a\0b"), "There is no model"),
        (lambda lead: lead.load("a" * 999), "There is no model"),
        (lambda lead: lead.load(__file__), "There is no model"),
        (lambda lead: lead.load("lead3", language=["de"]), "The language is"),
        (lambda lead: lead.load("lead3", sentence_per_line="no"), "True or False"),
        (lambda lead: lead.load("lead3", trigram_blocking="no"), "True or False"),
        (lambda lead: lead(DOC, sentences=0), "from 1 up"),
        (lambda lead: lead(DOC, sentences=2.5), "whole number"),
        (lambda lead: lead.stream([DOC], words=9, ratio=0.5), "only one"),
        (lambda lead: lead.batch([DOC, "word " * 50_000]), "Row 1: a sentence runs"),
    ],
)
def test_misuse_is_named(lead, call, message):
    with pytest.raises(LatsumError, match=message):
        call(lead)


@pytest.mark.parametrize("file", ["model.json", "model.safetensors", "vocabulary.json"])
def test_a_folder_that_lacks_a_file_is_named(save_extractor, file):
    folder = save_extractor()
    (folder / file).unlink()
    with pytest.raises(LatsumError, match=file):
        Summarizer.load(folder)


@pytest.mark.parametrize("name", ["sentences", "words"])
def test_a_length_may_be_any_size(model_name, name):
    assert Summarizer.load(model_name)(DOC, **{name: 10**30}) == "\n".join(SENTENCES)


def test_a_model_remembers_how_to_split(save_extractor):
    folder = save_extractor(language="de", sentence_per_line=True)
    text = "Am 3. Mai stand die Pumpe. Es regnete\nweiter."
    assert Summarizer.load(folder)(text) == text
    by_sentence = Summarizer.load(folder, sentence_per_line=False)(text)
    assert by_sentence == "Am 3. Mai stand die Pumpe.\nEs regnete weiter."
    with pytest.raises(LatsumError, match="reads the language de, not fr"):
        Summarizer.load(folder, language="fr")


def test_own_abbreviations_add_to_those_that_a_model_remembers(save_extractor):
    def count(model, **options):
        return len(Summarizer.load(model, **options)(text, sentences=9).sentences)

    text, folder = "Kpt. Hale met Oblt. Roe. It rained.", save_extractor(abbreviations=["Kpt."])
    assert (count("lead3"), count("lead3", abbreviations="Oblt.")) == (4, 3)
    assert (count(folder), count(folder, abbreviations=["Oblt"])) == (3, 2)


def test_a_folder_from_before_languages_still_loads(save_extractor):
    folder = save_extractor()
    before = Summarizer.load(folder)(DOC).sentences
    description = json.loads((folder / "model.json").read_text())
    del description["settings"]["language"], description["settings"]["sentence_per_line"]
    (folder / "model.json").write_text(json.dumps(description))
    assert Summarizer.load(folder)(DOC).sentences == before


def test_the_api_leaves_torch_as_it_was(model_name):
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        Summarizer.load(model_name)(DOC)
        assert (torch.get_num_threads(), torch.is_grad_enabled()) == (2, True)
    finally:
        torch.set_num_threads(threads)


SLOW_IMPORTS = {"numba", "pandas", "pyarrow", "luigi", "dvc", "rich", "openpyxl"}


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "torch"}),
        (["summarize", "--model", "lexrank"], {"torch"}),
        (["summarize"], set()),
    ],
    ids=["help", "lexrank", "shipped"],
)
def test_a_command_imports_only_what_it_needs(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "latsum", *arguments]
    log = subprocess.run(command, input=DOC, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & (SLOW_IMPORTS | unwanted)


def test_the_manual_s_example_runs_on_the_shipped_model():
    manual = (Path(__file__).parents[1] / "docs" / "summarize.md").read_text(encoding="utf-8")
    names = {}
    exec(manual.partition("```python\n")[2].partition("```")[0], names)
    assert names["summary"] in SENTENCES
    assert names["summary"].expected_words
    assert [bool(summary) for summary in names["reports"]["summary"]] == [True, False]

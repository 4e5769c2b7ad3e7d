import pandas as pd

from latsum import Summarizer
from latsum.models.extractive.choosing import Document, Lead
from latsum.pipeline.stages.corpus.tokenized import DOCUMENT_COLUMNS
from tests.texts import DOC, SENTENCES, random_sentences

REPORT = f"Pump report\n{DOC}\n\n```\nstop()\n```\n\nFigure 1: The seal.\n\n- It rained"
CHAT = "\n".join(sentence.lower().rstrip(".") for sentence in random_sentences(12, seed=0))


def test_summarize_sees_what_training_saw_and_lead3_stays_the_paper_s(project, monkeypatch):
    project.give_corpus([(REPORT, ["Pump fails"]), (CHAT, ["Pump fails"])])
    project.run("tokenize", "predict_lead3@1")
    rows = pd.read_parquet("data/tokenize/test.parquet")[list(DOCUMENT_COLUMNS)]
    trained_on = [Document.of(*map(list, row)) for row in rows.to_numpy()]
    assert trained_on[0].kinds == ["heading", *["paragraph"] * 5, "caption", "list item"]
    assert trained_on[0].blocks == [0, 1, 1, 1, 1, 1, 3, 4]
    lead = pd.read_parquet("data/predict/lead3/seed-1/test.parquet").original[0]
    assert lead.split("\n") == ["Pump report", *SENTENCES[:2]]

    seen, choose = [], Lead.choose
    monkeypatch.setattr(Lead, "choose", lambda *given: seen.extend(given[1]) or choose(*given))
    Summarizer.load("lead3").batch([REPORT, CHAT])
    assert seen == trained_on

"""The report and its companions, on a small corpus that holds hostile text."""

import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver

import latsum
from latsum.pipeline.exploring.scores import open_run
from latsum.pipeline.report import analysis, published
from latsum.pipeline.report.documents import documents, rows_to_show
from latsum.pipeline.report.gains import comparisons
from latsum.pipeline.report.table_files import as_csv, as_latex
from tests.pipeline.projects import NO_SYSTEM, QUICK

MARKUP = "<script>document.title = 'ran'</script><img src=x> {{ 7 * 7 }} \x1b[31m" + "w" * 150
ODD_ID = '"><b>id</b>'
RUNS = {"lead3": [1], "oracle": [1], "extract": [1, 2], "latent": [1], "outside": [1]}


@pytest.fixture(scope="module")
def _finished(new_project):
    project = new_project()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        train, test = (
            pd.read_json(f"data/sample/{s}.jsonl", lines=True) for s in ("train", "test")
        )
        test = test[:5].assign(id=[ODD_ID, *test.id[1:5]])
        test.loc[0, "article"] = f"{MARKUP} opens it. {test.article[0]}"
        test.loc[0, "highlights"] += f"\n{MARKUP}"
        test.to_json("data/sample/test.jsonl", orient="records", lines=True)
        extra = [{**test.iloc[1], "id": "copy"}, {"id": "blank", "article": " ", "highlights": "x"}]
        train = pd.concat([train[:20], pd.DataFrame(extra)])
        train.to_json("data/sample/train.jsonl", orient="records", lines=True)
        project.set(runs=NO_SYSTEM | RUNS, **QUICK)
        project.set(extractor={"max_sentences": 9, "max_words": 25, "epochs": 12, "lr": 0.02})
        project.run_all()
    return project


@pytest.fixture
def finished(_finished, monkeypatch):
    monkeypatch.chdir(_finished.folder)
    return _finished


@pytest.fixture
def browser():
    binary, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (binary and driver):
        pytest.skip("needs chromium and chromedriver (apt install chromium chromium-driver)")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    flags = "headless disable-gpu disable-background-networking disable-component-update"
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        yield chromium


def test_the_page_in_a_browser_on_a_phone_and_a_laptop(finished, browser, tmp_path):
    browser.get(Path(shutil.copy("results/report.html", tmp_path)).as_uri())
    run = browser.execute_script
    for summary in browser.find_elements("css selector", "summary"):
        summary.click()
    text = browser.find_element("tag name", "body").text
    assert browser.title == "latsum report: test"
    assert MARKUP.partition(" \x1b")[0] in text
    assert ODD_ID in text
    assert (
        run("return performance.getEntriesByType('resource').length + document.scripts.length") == 0
    )
    widths = run("return [...document.images].map(image => image.naturalWidth)")
    assert len(widths) == 3 + 3 + 3 + 4
    assert all(widths)

    row = json.loads(Path("results/metrics.json").read_text())["extract"]["rouge2"]
    assert "{f:.2f} ± {seed_deviation:.2f}\n{low:.2f}–{high:.2f}".format(**row) in text
    picks = latsum.load_table("predict_latent").set_index("id").picks[ODD_ID]
    marked = run(
        """const shown = [...document.querySelectorAll('details')]
            .find(d => d.innerText.includes(arguments[0]));
        return [...shown.querySelectorAll('mark')].filter(mark => mark.innerText == 'latent')
            .map(mark => +mark.closest('.sentence').firstElementChild.innerText)""",
        ODD_ID,
    )
    assert marked == picks.tolist()
    for width in (360, 1280):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < 600}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        assert run("return document.documentElement.scrollWidth") <= width


def test_the_data_section_counts_what_pandas_counts(finished):
    page = Path("results/report.html").read_text().replace("<wbr>", "")
    page = re.sub(r"(?:\s|<[^>]+>)+", " ", page)
    assert " train 22 2 20 0 " in page
    assert " test 5 0 5 1 " in page
    sentences = latsum.load_sentences("train")
    sizes = sentences.tokens.str.split().map(len).groupby(sentences.id)
    assert f"extractor.max_sentences 9 {(sizes.size() > 9).sum()} (" in page
    assert f"extractor.max_words 25 {(sizes.max() > 25).sum()} (" in page
    vectors, tokens = latsum.load_table("embeddings"), sentences.tokens.str.split().explode()
    assert f"{tokens.isin(vectors.word[vectors.found]).mean():.1%} have a vector" in page


def test_the_three_tables_hold_the_metrics(finished):
    metrics = json.loads(Path("results/metrics.json").read_text())
    table = pd.read_csv("results/table.csv", index_col="system")
    assert list(table.index) == ["lead3", "oracle", "extract", "latent", "outside_test"]
    markdown, latex = (Path(f"results/table.{kind}").read_text() for kind in ("md", "tex"))
    for name, row in metrics.items():
        assert table.rougeL_recall[name] == row["rougeL"]["recall"]
        assert f"| `{name}` | {row['rouge1']['f']:.2f} " in markdown
        assert name.replace("_", r"\_") + f" & {row['rouge1']['f']:.2f} " in latex
    assert table.rouge1_seed_deviation.notna().tolist() == [False, False, True, False, False]
    assert not re.search(r"(?<!\\)[_%]|[^ -~\n]", latex.partition("\n")[2])
    assert "ublished" not in markdown + latex + Path("results/table.csv").read_text()


def test_published_scores_go_only_with_the_corpus_that_has_their_ids(finished, monkeypatch):
    assert published.published_scores(open_run("test", stale=False)) == {}
    ids = "\n".join(sorted(latsum.load_table("download").id)).encode()
    monkeypatch.setattr(published, "_TEST_IDS_SHA256", published.hashlib.sha256(ids).hexdigest())
    assert published.published_scores(open_run("validation", stale=False)) == {}
    scores = published.published_scores(open_run("test", stale=False))
    assert set(scores) == {"lead3", "extract", "latent"}
    metrics = json.loads(Path("results/metrics.json").read_text())
    assert "41.05 / 18.77 / 37.54" in as_latex(metrics, scores)
    assert ",41.05,18.77,37.54,False\n" in as_csv(metrics, scores)


def f(stage):
    return latsum.load_table(stage)[["rouge1_f", "rouge2_f", "rougeL_f"]].to_numpy()


def test_the_best_is_tested_against_all_and_all_against_the_lead(finished):
    found = {
        (system, other): gains
        for system, other, gains in comparisons(open_run("test", stale=False), "latent")
    }
    others = ["oracle", "extract", "outside_test"]
    assert list(found) == [
        *(("latent", other) for other in ["lead3", *others]),
        *((system, "lead3") for system in others),
    ]
    expected = (f("score_latent") - (f("score_extract@1") + f("score_extract@2")) / 2).mean(axis=0)
    assert expected.all()
    assert [gain.mean for gain in found["latent", "extract"].values()] == pytest.approx(expected)

    printed = json.loads(finished.latsum("compare", "latent", "extract", "--format", "json").stdout)
    assert printed["rouge2"]["gain"] == pytest.approx(expected[1], abs=1e-4)
    assert printed["rouge2"]["p"] == pytest.approx(found["latent", "extract"]["rouge2"].p)
    assert (
        f"{f('score_extract@2')[:, 0].mean():.2f}"
        in finished.latsum("compare", "extract@2", "lead3").stdout
    )
    assert "Those are: lead3, oracle" in finished.latsum("compare", "expect", "lead3").stderr


def test_the_wins_are_the_biggest_and_there_are_no_false_losses(finished):
    groups = rows_to_show(open_run("test", stale=False), "outside_test")
    assert list(groups) == ["A random sample", "outside_test's biggest wins over lead3"]
    assert list(groups.values())[1] == f("score_lead3").mean(axis=1).argsort()[:3].tolist()


def test_the_table_and_compare_say_which_mean_they_give(finished):
    assert "bootstrap mean" in finished.latsum("results").stderr
    assert "plain means" in finished.latsum("compare", "latent", "lead3").stdout


def test_show_lists_any_systems_worst_and_best_documents(finished):
    def listed(*options):
        output = finished.latsum("show", *options).stdout
        assert "\x1b" not in output
        return re.findall(r"^([-+][\d.]+)  (.*)", output, re.M), output

    gains = (f("score_extract@2") - f("score_oracle")).mean(axis=1)
    ids = latsum.load_table("download").id
    expected = [(f"{gains[row]:+z.1f}", ids[row]) for row in gains.argsort(kind="stable")]
    pair = ("--system", "extract@2", "--against", "oracle")
    assert listed("--worst", "9", *pair)[0] == expected
    assert listed("--best", "1", *pair)[0] == expected[-1:]
    best = json.loads(Path("results/best.json").read_text())["system"]
    assert f"validation documents for {best} " in listed("--best", "1", "--split", "validation")[1]
    assert "outside_test against lead3" in listed("--worst", "1", "--system", "outside_test")[1]
    for options, message in {
        "": "Give either an ID",
        "copy --worst 1": "Give either an ID",
        "--best 1 --system expect": "Those are: lead3, oracle",
        "--best 1 --system extract@3": "no seed 3, only 1, 2",
        "--best 1 --split train": "not on train",
    }.items():
        result = finished.latsum("show", *options.split())
        assert result.exit_code
        assert message in result.stderr


def test_the_heat_map_is_the_reward_that_latent_trained_on(finished):
    (document,) = documents(open_run("validation", stale=False), [3])
    stored = np.stack(latsum.load_table("rewards", "validation").scores[3])
    np.testing.assert_allclose([each.heat for each in document.sentences], 100 * stored, rtol=1e-3)


def test_a_long_document_keeps_its_picks_and_no_compressor_means_rouge(
    finished, tmp_path, monkeypatch
):
    project = finished.copy(tmp_path / "copy")
    monkeypatch.chdir(project.folder)
    project.set(runs={"latent": []})
    (document,) = documents(open_run("test", stale=False), [2], most_sentences=1)
    sentences = latsum.load_sentences().query("id == @document.id")
    kept = sentences[sentences.filter(regex="^(lead3|extract)_picked|label").any(axis=1)]
    assert [each.text for each in document.sentences] == kept.text.tolist()
    assert document.left_out == len(sentences) - len(kept)
    rouge = latsum.score_pair(kept.tokens.iloc[0], document.highlights[1])["rouge1_f"]
    assert document.sentences[0].heat[1] == pytest.approx(rouge, abs=0.01)
    with pytest.raises(latsum.LatsumError, match="No stage 'rank_latent' with a table is switched"):
        latsum.load_table("rank_latent")


def test_show_prints_any_document_and_no_control_code(finished):
    output = finished.latsum("show", ODD_ID).stdout
    assert "\x1b" not in output
    assert "<script>" in output
    assert len(re.findall(r"\[\[lead3\b", output)) == 3
    trained_on = latsum.load_table("download", "train").id[0]
    assert f"{trained_on} (train)" in finished.latsum("show", trained_on).stdout
    missing = finished.latsum("show", "blank")
    assert missing.exit_code == 1
    assert "skipped.parquet" in missing.stderr


def test_sentences_join_the_text_the_labels_and_every_seeds_predictions(finished, monkeypatch):
    ranks, oracle = latsum.load_table("rank_extract@2"), latsum.load_table("oracle")
    summaries = latsum.load_table("predict_latent").original
    monkeypatch.chdir("..")
    sentences = latsum.load_sentences(project=finished.folder)
    for row, (id_, own) in enumerate(sentences.groupby("id", sort=False)):
        assert id_ == oracle.id[row]
        assert own.sentence[own.label].tolist() == sorted(oracle.picks[row])
        assert own["extract@2_score"].tolist() == ranks.scores[row].tolist()
        assert "\n".join(own.text[own.latent_picked]) == summaries[row]
    with pytest.raises(latsum.LatsumError, match="Name one of: test, validation"):
        latsum.load_table("rank_latent", "train", project=finished.folder)


def test_the_guides_code_runs(finished):
    page = (Path(__file__).parents[3] / "docs/exploring.md").read_text()
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    assert names["by_place"].lead3_picked.tolist()[:4] == [1, 1, 1, 0]
    assert names["gains"].mean() == pytest.approx(
        (f("score_latent") - f("score_lead3"))[:, 1].mean()
    )


def test_the_analysis_by_hand():
    picks = [[0, 1], [0, 39], [], [2]]
    assert analysis.picks_by_number(picks)[:4].tolist() == [50, 25, 25, 0]
    assert analysis.picks_by_tenth(picks, [2, 40, 5, 5]).tolist() == [
        20,
        0,
        20,
        0,
        0,
        20,
        0,
        20,
        0,
        20,
    ]
    assert analysis.repetition(["a b c .\na b c", "a b"], "en") == 12.5
    lengths, scores = analysis.score_by_length(["a b c", "a", "a b"], np.array([3.0, 1, 2]))
    assert lengths == scores == [1, 2, 3]

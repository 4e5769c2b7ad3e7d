"""`released/` holds what version 0.1.0 made: a project's params and `dvc.yaml`, a tiny untrained
extractor, one tokenized document, and that model's scores for it."""

import io
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from ruamel.yaml import YAML

from latsum.pipeline.params import SECTION_TYPES, load_params, read_yaml
from latsum.pipeline.project.params_file import TEMPLATE_PARAMS, add_missing_params

RELEASED = Path(__file__).parent / "released"
OLD_PARAMS = (RELEASED / "params.yaml").read_text()


@pytest.fixture
def released(project):
    shutil.copyfile(RELEASED / "params.yaml", "params.yaml")
    shutil.copyfile(RELEASED / "stages.yaml", "dvc.yaml")
    return project


def dumped(params=OLD_PARAMS, *, flow, indent=2):
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style = flow
    yaml.indent(mapping=indent)
    yaml.dump(yaml.load(params), text)
    return text.getvalue()


def keys(file):
    return {(name, key) for name, section in read_yaml(file).items() for key in section}


def test_every_file_that_it_watches_still_exists(released):
    watched = re.findall(r"- (\.latsum/.*)", Path("dvc.yaml").read_text())
    assert watched
    assert [file for file in watched if not Path(file).is_file()] == []


def test_it_stops_with_the_command_that_mends_it_and_then_runs_as_before(released):
    result = released.dvc("repro")
    assert result.returncode != 0
    assert "Run `latsum sync`" in result.stderr

    assert "runs.lexrank" in released.latsum("sync").stderr
    assert released.latsum("check").exit_code == 0
    old_systems = ["lead3", "oracle", "extract", "latent", "latent_compress"]
    listed = released.dvc("stage", "list", "--name-only").stdout.split()
    assert [name for name in listed if "score" in name] == [f"score_{s}@1" for s in old_systems]
    released.run("download", "tokenize", "predict_lead3@1")


def test_its_model_and_tables_give_the_scores_that_they_gave(project):
    shutil.copytree(RELEASED / "model", "data/models/extract/seed-1")
    Path("data/tokenize").mkdir()
    for split in ("validation", "test"):
        shutil.copyfile(RELEASED / "tokenize.parquet", f"data/tokenize/{split}.parquet")
    project.run("rank_extract@1")
    (scores,) = pd.read_parquet("data/rank/extract/seed-1/test.parquet").scores
    assert scores == pytest.approx(pd.read_parquet(RELEASED / "rank.parquet").scores[0], rel=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        OLD_PARAMS,
        "\ufeff" + OLD_PARAMS.replace("\n", "\r\n"),
        OLD_PARAMS.rstrip(),
        OLD_PARAMS.replace("  sentences: 3", "# mine\n\n  sentences: 3  # also mine"),
        OLD_PARAMS.replace("  lr_decay: false\n", ""),
        dumped(flow=False, indent=4),
        dumped(flow=True),
    ],
    ids=["as made", "windows", "no last break", "comments", "left out", "dumped", "flow"],
)
def test_new_params_are_added_once_and_change_no_setting(text, tmp_path):
    file = tmp_path / "params.yaml"
    file.write_bytes(text.encode())
    old_sections, before = set(read_yaml(file)), load_params(RELEASED / "params.yaml")
    assert {"runs.expect", "tokenize.language", "lead"} <= set(add_missing_params(file))

    after, written = load_params(file), file.read_text()
    assert all(after[name] == before[name] for name in old_sections)
    assert keys(file) == keys(TEMPLATE_PARAMS)
    assert all(comment in written for comment in re.findall(r"#[^\r\n]*", text))
    assert re.search(r"# An ISO 639-1 code.*\n  language: en\n", written)
    assert add_missing_params(file) == []
    assert file.read_text() == written


def test_a_sync_makes_params_in_flow_style_readable_to_dvc(project):
    before = load_params()
    Path("params.yaml").write_text(dumped(TEMPLATE_PARAMS.read_text(), flow=True))
    assert "run `latsum sync`" in project.latsum("check").stderr
    project.latsum("sync")
    assert load_params() == before
    assert project.dvc("stage", "list").returncode == 0


@pytest.mark.parametrize("empty", ["{}", "{ }  # off"])
def test_an_empty_section_gets_the_keys_that_the_report_tracks(empty, tmp_path):
    file = tmp_path / "params.yaml"
    text = TEMPLATE_PARAMS.read_text()
    file.write_text(re.sub(r"\nabstract:\n(  .*\n)+", f"\nabstract: {empty}\n", text))
    before = load_params(file)
    assert "abstract.max_source_words" in add_missing_params(file)
    assert load_params(file) == before
    assert keys(file) == keys(TEMPLATE_PARAMS)


def test_a_required_key_is_not_made_up(released):
    Path("params.yaml").write_text(OLD_PARAMS.replace("  min_words: 5\n", ""))
    released.latsum("sync")
    assert "latent_compress.min_words: missing" in released.latsum("check").stderr


def test_the_template_has_every_key_so_that_a_sync_can_add_it():
    fields = {(name, key) for name, model in SECTION_TYPES.items() for key in model.model_fields}
    assert keys(TEMPLATE_PARAMS) == fields


@pytest.mark.parametrize("name", ["cpu", "paper", "table-cpu"])
def test_a_preset_works_before_a_sync(released, name):
    assert released.latsum("preset", name).exit_code == 0
    assert load_params()["extractor"].batch_size == 32

import io
import re
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from latsum.pipeline.params import SECTIONS, check_params, load_params, read_yaml
from latsum.pipeline.project.params_file import STANDARD_KEYS, add_missing_params, new_params_text
from latsum.pipeline.staleness import Workspace
from latsum.pipeline.systems import SYSTEMS

ROOT = Path(__file__).parents[3]
NEW = new_params_text()
STANDARD = {(name, key) for name, own in STANDARD_KEYS.items() for key in own}


def dumped(params, *, flow, indent=2):
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style = flow
    yaml.indent(mapping=indent)
    yaml.dump(yaml.load(params), text)
    return text.getvalue()


def keys(file):
    return {(name, key) for name, section in read_yaml(file).items() for key in section}


def test_a_new_file_is_short_and_begins_with_the_paper():
    assert len(NEW.splitlines()) <= 160
    order = list(YAML().load(NEW))
    assert order.index("extractor") < order.index("latent") < order.index("expect")
    assert "summarunner" not in order


def test_the_committed_params_are_those_of_a_new_project():
    if subprocess.run(["git", "diff", "--quiet", "HEAD", "params.yaml"], cwd=ROOT).returncode:
        pytest.skip("params.yaml has edits of your own")
    assert (ROOT / "params.yaml").read_text() == NEW, "make generated"


def test_the_reference_has_every_key_at_the_value_that_a_new_project_gives_it(project):
    reference = YAML(typ="safe").load(project.latsum("params").stdout)
    assert {name: list(reference[name]) for name in SECTIONS} == {
        name: list(section.model_fields) for name, section in SECTIONS.items()
    }
    assert check_params(reference) == load_params()
    assert list(YAML().load(project.latsum("params", "refresh").stdout)) == ["refresh"]
    assert "no section `refrsh`" in project.latsum("params", "refrsh").stderr


SHORTENED = re.sub(r"(?m)^  (alpha|language|lexrank):.*\n", "", NEW)


@pytest.mark.parametrize(
    "text",
    [
        SHORTENED,
        "\ufeff" + SHORTENED.replace("\n", "\r\n"),
        SHORTENED.rstrip(),
        SHORTENED.replace("  sentences: 3", "# mine\n\n  sentences: 3  # also mine"),
        re.sub(r"\nlatent:\n(  .*\n)+", "\nlatent: { }  # off\n", SHORTENED),
        dumped(SHORTENED, flow=False, indent=4),
        dumped(SHORTENED, flow=True),
    ],
    ids=["plain", "windows", "no last break", "comments", "empty", "dumped", "flow"],
)
def test_missing_params_are_added_once_and_change_no_setting(text, tmp_path):
    file = tmp_path / "params.yaml"
    file.write_bytes(text.encode())
    before = load_params(file)
    assert {"runs.lexrank", "tokenize.language", "latent.alpha"} <= set(add_missing_params(file))

    written = file.read_text()
    assert load_params(file) == before
    assert keys(file) == STANDARD
    assert all(comment in written for comment in re.findall(r"#[^\r\n]*", text))
    assert re.search(r"  language: en +# an ISO 639-1 code\n", written)
    assert add_missing_params(file) == []
    assert file.read_text() == written


def test_a_sync_makes_params_in_flow_style_readable_to_dvc(project):
    before = load_params()
    Path("params.yaml").write_text(dumped(project.latsum("params").stdout, flow=True))
    assert "run `latsum sync`" in project.latsum("check").stderr
    project.latsum("sync")
    assert load_params() == before
    assert project.dvc("stage", "list").returncode == 0


def test_one_edit_switches_a_system_on_and_a_sync_then_shows_its_settings(project):
    Path("outside").mkdir()
    project.set(runs={system: [1] for system in SYSTEMS})
    before, digests = load_params(), Workspace().digests()
    assert project.latsum("check").exit_code == 0
    assert "score_abstract_ml_rl@1" in project.dvc("stage", "list", "--name-only").stdout

    stages = Path("dvc.yaml").read_text()
    assert "summarunner" in project.latsum("sync").stderr
    assert read_yaml(Path("params.yaml")).keys() == {"runs", *SECTIONS} - {
        "bertscore",
        "entailment",
    }
    assert (load_params(), Workspace().digests()) == (before, digests)
    assert Path("dvc.yaml").read_text() == stages

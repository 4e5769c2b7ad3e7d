from pathlib import Path

import pytest

from latsum.pipeline.params import load_params, read_yaml
from latsum.pipeline.project.presets import PRESETS_FOLDER


def rewrite(old, new):
    file = Path("params.yaml")
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  alpha:", "  alhpa:", "latent.alhpa: unknown key. Did you mean `alpha`?"),
        ("\nlatent:", "\nlatnet:", "latnet: unknown key. Did you mean `latent`?"),
        ("alpha: 0.72", "alpha: 1.5", "latent.alpha: Input should be less than or equal to 1"),
        ("lr: 0.003", "lr: .nan", "extractor.lr"),
        ("hidden_size: 32", "hidden_size: true", "extractor.hidden_size"),
        ("engine: perl", "engine: python", "'perl', 'fast' or 'rouge-score', not 'python'"),
        ("baseline: learned", "baseline: other_samples", "needs `samples` of 2 or more"),
        ("standardize: false", "standardize: true", "needs the baseline `other_samples`"),
        ("  split: test", "", "report: should be a section"),
        ("  min_words: 5", "", "latent_compress.min_words is missing"),
        ("  oracle: [1]", "", "runs.oracle is missing"),
        ("  oracle: [1]", "  orakle: [1]", "runs.orakle: unknown key. Did you mean `oracle`?"),
        ("\nlatent:", "\nmine: {}\nlatent:", "needs a stage in dvc.yaml that lists it"),
        ("extract: [1]", "extract: [1, 1]", "listed twice"),
        ("extract: [1]", "extract: [2]", "runs.extract_marginal has the seed 1, which builds on"),
        ("  latent: [1]", "  latent: []", "runs.latent_compress has the seed 1"),
        ("language: en", "language: th", "tokenize.language: Thai is written without spaces"),
        ("device: auto", "device: gpu", "runtime.device"),
        ("  alpha: 0.72", "  alpha: 0.72\n  alpha: 0.7", "duplicate key"),
        ("  alpha: 0.72", "\talpha: 0.72", "not valid YAML"),
    ],
)
def test_a_fault_in_the_params_is_named_before_any_work(project, old, new, message):
    rewrite(old, new)
    for command in (["check"], ["run", "code"], ["run", "download"]):
        result = project.latsum(*command)
        assert result.exit_code == 1
        assert message in result.stderr
    assert not Path("data/download").exists()


def test_values_are_read_as_dvc_reads_them(project):
    rewrite("lr: 0.003", "lr: 1e-3")
    rewrite("id_column: id", "id_column: no")
    rewrite("label_weight: 0.0", "label_weight: 0")
    rewrite("language: en", "language: no")
    params = load_params()
    assert params["extractor"].lr == 0.001
    assert params["tokenize"].language == "no"
    assert params["download"].id_column == "no"


def test_params_saved_on_windows_are_the_same(project):
    expected, file = load_params(), Path("params.yaml")
    file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_params() == expected


def test_the_paper_preset_keeps_comments_and_other_edits(project):
    def comments():
        return [line for line in Path("params.yaml").read_text().splitlines() if "#" in line]

    rewrite("engine: perl", "engine: fast")
    before = comments()
    assert "extractor.hidden_size: 32 -> 300" in project.latsum("preset", "paper").stderr
    params = load_params()
    extractor, latent = params["extractor"], params["latent"]
    assert (extractor.optimizer, extractor.lr, extractor.epochs) == ("adam", 0.001, 10)
    assert (latent.optimizer, latent.lr, latent.epochs, latent.samples) == ("sgd", 0.01, 5, 1)
    assert params["download"].source == "cnn_dailymail"
    assert params["score"].engine == "fast"
    assert {line.partition("#")[2] for line in before} <= {c.partition("#")[2] for c in comments()}


@pytest.mark.parametrize("file", sorted(PRESETS_FOLDER.iterdir()), ids=lambda file: file.stem)
def test_a_preset_gives_valid_params_with_its_values(project, file):
    assert project.latsum("preset", file.stem).exit_code == 0
    params = load_params()
    for section, values in read_yaml(file).items():
        if section == "extends":
            values = read_yaml(file.with_stem(values))["extractor"]
            section = "extractor"
        assert {key: params.values(section)[key] for key in values} == values


@pytest.mark.parametrize(("preset", "articles"), [("paper", 287_113), ("cpu", 36_685)])
def test_latents_rate_times_its_updates_is_the_papers(project, preset, articles):
    project.latsum("preset", preset)
    latent = load_params()["latent"]
    assert (latent.optimizer, latent.samples, latent.feedback) == ("sgd", 1, "label")
    found = latent.lr * latent.epochs * articles / latent.batch_size
    assert found == pytest.approx(0.01 * 5 * 287_226 / 32, rel=0.05)


def test_an_unknown_preset_lists_the_real_ones_and_makes_nothing(project):
    result = project.latsum("init", "new", "--preset", "huge")
    assert result.exit_code == 1
    assert "cpu, general, paper, table-cpu, table" in result.stderr
    assert not Path("new").exists()

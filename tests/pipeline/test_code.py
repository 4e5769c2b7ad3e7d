"""A stage's digest moves with all the code that it runs, and with nothing else."""

import ast
import gc
import random
import shutil
import sys
import threading
from collections import defaultdict
from pathlib import Path

import pytest

from latsum.pipeline import code
from latsum.pipeline.base.files import PACKAGE, files_in
from latsum.pipeline.base.stage import Stage
from latsum.pipeline.graph import STAGES
from latsum.pipeline.params import check_params
from latsum.pipeline.provenance import digest, recipe_of
from tests.pipeline.projects import EACH_KIND, NO_SYSTEM, QUICK, WRITERS

PARAMS = check_params({"runs": {"lead3": [1]}})
BY_TITLE = {stage.title: stage for stage in STAGES}
WRITING = [f"predict_{system}" for system in WRITERS]

# Every kind of syntax that a later Python has changed the tree of.
PROGRAM = """
class Pump(Base, metaclass=Kind):
    def run(self, first, /, second=u"é", *rest, rate: float = 1e-3, **more) -> None:
        text = f"{first!r:>{rate}} and " f"{second}{rate=}" "!"
        match rest:
            case [0, *others] if (count := len(others)) > 1:
                return lambda x=...: {key: value for key, value in x[1:, ::2]}
        try:
            yield from (b"\\x00", 2j, None, -0.0, True)
        except* ValueError as error:
            raise
"""


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    """A recipe leaves its memo in the working folder."""
    monkeypatch.chdir(tmp_path)


def digest_of(text):
    return code.syntax_digest(ast.parse(text))


def test_the_digest_is_the_same_in_every_version_of_python():
    assert digest_of(PROGRAM) == "e739d0a4e6f3"


@pytest.mark.parametrize(
    "same",
    [
        '"""About it."""\n# A comment.\ndef f(a):\n    """Doc."""\n    return [a, "x", 1000]\n',
        "def f(\n    a,\n):\n\n    return ([a,\n 'x',  1_000])  # why\n",
        'def f(a):\r\n\treturn [a, "" "x", 0x3E8]',
    ],
)
def test_comments_docstrings_and_formatting_do_not_move_it(same):
    assert digest_of(same) == digest_of('def f(a): return [a, "x", 1000]')


def test_programs_that_differ_in_the_least_have_other_digests():
    programs = [
        *("x = 1", "x = 1.0", "x = True", "x = '1'", "x = b'1'", "x = None", "x = [1]", "x = (1,)"),
        *("x[1:]", "x[:1]", "x[::1]", "f(a, b)", "f(a)(b)", "f(a=b)", "f(*a, b)", "a - b", "b - a"),
        *("{**a, b: c}", "{a: b, **c}", "'a b'.x", "f'{a}'", "f'{a!r}'", "f'{a} '"),
        *("if a:\n b\nc", "if a:\n b\n c", "if a:\n b\nelse:\n c"),
        *("def f(*, a=1, b): x", "def f(*, a, b=1): x", "from .a import b", "from a import b"),
    ]
    assert len(set(map(digest_of, programs))) == len(programs)


def reaching(file):
    assert (PACKAGE / file).exists()
    return {stage.title for stage in STAGES if file in recipe_of(stage, PARAMS, {}).code}


@pytest.mark.parametrize(
    ("file", "stages"),
    [
        ("pipeline/base/tables.py", set(BY_TITLE)),
        ("whole_files.py", set(BY_TITLE)),
        ("pipeline/stages/corpus/tokenize.py", {"tokenize"}),
        ("pipeline/stages/paper/rewards.py", {"rewards"}),
        ("models/compared/summarunner.py", {"summarunner", "rank_summarunner"}),
        ("models/compared/abstract.py", {"abstract", "predict_abstract"}),
        ("models/compared/abstract_rl.py", {"abstract_ml", *WRITERS[2:], *WRITING[2:]}),
        ("models/extractive/centrality.py", {"predict_lexrank", "predict_textrank"}),
        ("rouge/StockPerl.pm", {f"score_{system}" for system in NO_SYSTEM}),
        ("shipped/general/model.safetensors", {"predict_shipped", "expect"}),
        ("pipeline/report/templates/page.css", {"report"}),
        ("models/catalog.py", set()),
        ("cli/score.py", set()),
        ("shipped/README.md", set()),
    ],
)
def test_a_file_counts_for_the_stages_that_reach_it(file, stages):
    assert reaching(file) == stages


def test_the_libraries_that_decide_text_and_scores_count():
    def libraries(title):
        return recipe_of(BY_TITLE[title], PARAMS, {}).libraries

    assert libraries("tokenize")["py3langid"] == "0.4.0"
    assert {"rouge-metric", "pystemmer", "rouge-score"} <= set(libraries("score_lead3"))
    assert "fasttext" in libraries("embeddings")
    assert not {"fasttext", "py3langid", "torch"} & set(libraries("extractor"))


def test_every_library_that_a_stage_imports_has_been_judged():
    harmless = {"click", "jinja2", "llvmlite", "luigi", "matplotlib", "numba", "numpy", "pandas"}
    harmless |= {"tokenizers", "transformers"}
    harmless |= {"pooch", "pyarrow", "pydantic", "rich", "safetensors", "torch", "tqdm", "latsum"}
    files = {file for stage in STAGES for file in recipe_of(stage, PARAMS, {}).code}
    trees = (ast.parse((PACKAGE / file).read_bytes()) for file in files if file.endswith(".py"))
    imported = {
        (node.module if isinstance(node, ast.ImportFrom) else node.names[0].name).split(".")[0]
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    assert imported - sys.stdlib_module_names - harmless <= code.DECIDING_LIBRARIES.keys()


@pytest.fixture
def executed(monkeypatch):
    """Fills with each function of the package that each stage is seen to run, or file to open."""
    seen, watching, finish = defaultdict(set), [], Stage.finish_here
    places = {str(file): file for file in files_in(PACKAGE)}
    places |= {str(file.resolve()): file for file in places.values()}

    def note_call(frame, event, _):
        function = frame.f_code
        file = places.get(function.co_filename)
        # A template's frames bear its name too.
        if file and file.suffix == ".py" and not function.co_name.startswith("<"):
            watching[0].add((file, function.co_firstlineno))

    def note_file(event, arguments):
        file = places.get(str(arguments[0])) if watching and event == "open" else None
        if file and file.suffix != ".py":
            watching[0].add((file, 0))

    def traced(stage):
        watching.append(seen[stage.title])
        threading.settrace(note_call)
        sys.settrace(note_call)
        try:
            finish(stage)
        finally:
            sys.settrace(None)
            threading.settrace(None)
            watching.clear()

    gc.collect()  # or an earlier test's unfinished generator could end within a stage
    sys.addaudithook(note_file)
    monkeypatch.setattr(Stage, "finish_here", traced)
    return seen


def with_a_fault(content, line):
    """The function or class that begins at that line now fails. A data file gains a byte."""
    if not line:
        return content + b" "
    tree = ast.parse(content)
    (victim, *_) = (
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
        and line == min(part.lineno for part in [node, *node.decorator_list])
    )
    victim.body.insert(0, ast.parse("1 / 0").body[0])
    return ast.unparse(tree).encode()


@pytest.mark.parametrize(
    ("runs", "faults"),
    [
        ({"lexrank": [1], "extract": [1]}, 3),
        pytest.param(EACH_KIND, 25, marks=pytest.mark.slow),
    ],
    ids=["a few systems", "each kind"],
)
def test_a_fault_in_any_function_that_a_stage_ran_moves_its_digest(
    project, executed, runs, faults, tmp_path, monkeypatch
):
    project.set(runs=NO_SYSTEM | runs, **QUICK)
    project.run_all()
    assert (PACKAGE / "pipeline/base/shards.py") in {file for file, _ in executed["tokenize"]}

    copy = shutil.copytree(PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(code, "PACKAGE", copy)
    draw = random.Random(0)
    for title, places in executed.items():
        sound = recipe_of(BY_TITLE[title], PARAMS, {})
        assert {file.relative_to(PACKAGE).as_posix() for file, _ in places} <= set(sound.code)
        for file, line in draw.sample(sorted(places), min(faults, len(places))):
            target = Path(copy, file.relative_to(PACKAGE))
            target.write_bytes(with_a_fault(file.read_bytes(), line))
            assert digest(recipe_of(BY_TITLE[title], PARAMS, {})) != digest(sound), (title, file)
            target.write_bytes(file.read_bytes())

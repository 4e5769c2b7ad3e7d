import os
import sys
from pathlib import Path

import pytest

from latsum.errors import LatsumError
from latsum.pipeline.users_code import load_current, modules_of

FILES = {
    "mine.py": "import json, numpy, latsum\nimport near\ndef f():\n    from kit.inner import g\n",
    "near.py": "import mine\nfrom spaces.far import X",
    "spaces/far.py": "X = 1",
    "kit/__init__.py": "",
    "kit/inner.py": "from . import leaf\nfrom .deep.end import g",
    "kit/leaf.py": "",
    "kit/deep/__init__.py": "",
    "kit/deep/end.py": "from ..leaf import *\ndef g(): pass",
}


def write(files, root=Path()):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_it_finds_the_files_that_python_loads_and_runs_none(in_an_awkward_folder):
    write(FILES | {"unused.py": "", "kit/unused.py": ""})
    assert list(modules_of("mine:f")) == sorted(FILES)
    assert "mine" not in sys.modules
    load_current("mine:f")()
    loaded = (getattr(module, "__dict__", {}).get("__file__") for module in sys.modules.values())
    files = (Path(file) for file in loaded if file)
    here = {str(file.relative_to(Path.cwd())) for file in files if file.is_relative_to(Path.cwd())}
    assert here == set(FILES)


def test_an_installed_package_counts_and_the_libraries_beside_it_do_not(tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    write({"lab/__init__.py": "from lab.core import f", "lab/core.py": "import other_lab"}, site)
    write({"other_lab.py": "raise SystemExit"}, site)
    monkeypatch.syspath_prepend(site)
    assert list(modules_of("lab:f", tmp_path)) == ["lab/__init__.py", "lab/core.py"]
    assert modules_of("lab.absent:f", tmp_path) == modules_of("absent:f", tmp_path) == {}


def test_one_process_follows_an_edit_of_the_same_size_and_time_and_another_project(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    for project, value in [("a", 1), ("a", 2), ("b", 3), ("a", 4)]:
        files = {"outer.py": "from value import X\ndef f(): return X", "value.py": f"X = {value}"}
        write(files, tmp_path / project)
        monkeypatch.chdir(tmp_path / project)
        os.utime("value.py", (1e9, 1e9))
        assert load_current("outer:f")() == value


def test_faults_in_loading_show_the_users_line_and_none_of_ours(in_an_awkward_folder):
    write({"broken.py": "def f(:", "raising.py": "\nimport not_installed", "plain.py": "X = 3"})
    with pytest.raises(LatsumError, match=r"broken\.py is not valid Python.*line 1"):
        load_current("broken:f")
    with pytest.raises(LatsumError, match=r'last\):\n  File ".*raising.py", line 2') as caught:
        load_current("raising:f")
    assert str(caught.value).count("File") == 1
    with pytest.raises(LatsumError, match="no attribute 'f'"):
        load_current("plain:f")
    with pytest.raises(LatsumError, match="not a function or a class"):
        load_current("plain:X")

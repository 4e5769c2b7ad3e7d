"""Build the checkout, and install it into new environments outside it."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parents[2]


def call(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def source_files():
    """What a commit of the working tree would hold."""
    listed = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    return [Path(name) for name in listed.split("\0") if name and os.path.lexists(ROOT / name)]


def copy_source(folder):
    """A build leaves files in its source, and takes in those that an earlier build left."""
    for file in source_files():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, folder / file, follow_symlinks=False)
    return folder


def build_wheel(folder):
    source = copy_source(folder / "source")
    build = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"
    call(sys.executable, "-c", build, folder, cwd=source)
    shutil.rmtree(source)
    (wheel,) = folder.glob("*.whl")
    return wheel


def git_url(folder):
    source = copy_source(folder / "source")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Test"]):
        call("git", *arguments, cwd=source)
    return f"git+{source.as_uri()}"


def site_packages(environment):
    return Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))


def install(environment, requirement, *, borrow_dependencies):
    call(sys.executable, "-m", "venv", "--without-pip", environment)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python", "install"]
    if not borrow_dependencies:
        call(*pip, "--constraint", ROOT / "requirements.lock", requirement)
        return
    call(*pip, "--no-deps", "--no-index", "--no-compile", requirement)
    # Python reads no further .pth file in a folder named so, and an editable install is one.
    (site_packages(environment) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

"""Installed outside the checkout, it runs the main job."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support import runs
from tests.support.needs import program
from tests.support.server import html

ROOT = Path(__file__).parents[1]


def pip(*arguments):
    done = subprocess.run([sys.executable, "-m", "pip", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def source(tmp_path):
    """A copy, as a build writes into its source tree."""
    copy = tmp_path / "source"
    shutil.copytree(
        ROOT / "sitemapcrawl", copy / "sitemapcrawl", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy


def as_wheel(source):
    files = {str(path.relative_to(source)) for path in (source / "sitemapcrawl").rglob("*") if path.is_file()}
    pip("wheel", "--no-deps", "-w", source.parent, source)
    (wheel,) = source.parent.glob("*.whl")
    assert files <= set(zipfile.ZipFile(wheel).namelist())
    return wheel


def as_git_url(source):
    git = [program("git"), "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Source"]):
        subprocess.run([*git, *command], check=True)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("packed", [as_wheel, as_git_url])
def test_the_main_job_runs_from_an_installed_copy(packed, source, serve, tmp_path):
    target, work = tmp_path / "installed", tmp_path / "work"
    pip("install", "--no-deps", "--target", target, packed(source))
    work.mkdir()
    env = {"PYTHONPATH": str(target)}
    where = runs.run([sys.executable, "-c", "import sitemapcrawl; print(sitemapcrawl.__file__)"], work, env)
    assert where.stdout.startswith(str(target))

    site = serve({"/": html("/a"), "/a": html(text="a")})
    assert runs.run(runs.crawl_command(site.url), work, env).paths == ["/", "/a"]
    site.pages["/a"], site.pages["/b"] = html("/b"), html(text="b")
    result = runs.run(
        [target / "bin/sitemapcrawl", "crawl", site.url], work, env | {"SCRAPY_SETTINGS_MODULE": ""}
    )
    assert result.paths == ["/", "/a", "/b"]

"""A real single-page application: Vue and its router, built with Vite."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.needs import program
from tests.support.runs import path_of
from tests.support.server import Answer

SOURCE = Path(__file__).parent / "app"


@pytest.fixture
def built_app(request):
    program("node")
    folder = request.config.cache.mkdir("vite-app")  # node_modules outlives the run
    shutil.copytree(SOURCE, folder, dirs_exist_ok=True)
    for arguments in ("install --no-package-lock --prefer-offline --no-audit --no-fund", "run build"):
        done = subprocess.run(
            [program("npm"), *arguments.split()], cwd=folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
    return folder / "dist"


def test_listed_whole(chromium, built_app, serve, crawl):
    types = {".js": "text/javascript", ".css": "text/css"}
    assets = {
        f"/assets/{path.name}": Answer(path.read_bytes(), type=types[path.suffix])
        for path in (built_app / "assets").iterdir()
    }
    api = {"/api/teas": Answer(json.dumps(["assam", "sencha"]), type="application/json")}
    site = serve(assets | api | {"/robots.txt": None}, (built_app / "index.html").read_text())

    plain = crawl(site.url)
    assert "render=auto" in plain.said

    result = crawl(site.url, render="auto", images=True)
    assert result.paths == ["/", "/about", "/teas", "/teas/assam", "/teas/sencha"]
    assert result.reasons == {"/shop": "redirect", "/gone": "soft_404", "/teas/assam?size=large": "canonical"}
    pictures = [loc.text for entry in result.entries for loc in entry.iterfind("{*}image/{*}loc")]
    assert sorted(map(path_of, pictures)) == ["/pictures/assam.jpg", "/pictures/sencha.jpg"]
    fetched = [path for path in site.requested if path.startswith(("/assets/", "/pictures/"))]
    assert sorted(fetched) == sorted(path for path in assets if path.endswith(".js"))  # each once

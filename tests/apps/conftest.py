"""Tests against real applications. They share one process, so that each application starts once."""

from pathlib import Path

import pytest

from tests.support.apps import DokuWiki, WordPress


@pytest.hookimpl(tryfirst=True)  # before xdist reads the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.xdist_group("apps"))


@pytest.fixture(scope="session")
def dokuwiki(tmp_path_factory):
    with DokuWiki(tmp_path_factory.mktemp("dokuwiki")) as app:
        yield app


@pytest.fixture(scope="session")
def wordpress(tmp_path_factory):
    with WordPress(tmp_path_factory.mktemp("wordpress")) as app:
        yield app

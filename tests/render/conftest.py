import pytest

from tests.support.needs import program


@pytest.fixture
def chromium():
    pytest.importorskip("scrapy_playwright")
    return program("chromium")

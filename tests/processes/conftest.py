import pytest

from tests.processes.family import HeldSite


@pytest.fixture
def held(serve):
    site = HeldSite(serve, pages=40, seconds=60)
    yield site
    site.release.set()


@pytest.fixture
def slow(serve):
    """A site that takes minutes to crawl, for tests that stop the crawl."""
    return HeldSite(serve, pages=5000, seconds=0.2)

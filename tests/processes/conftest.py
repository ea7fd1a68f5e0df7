import pytest

from tests.processes.family import HeldSite


@pytest.fixture
def held(serve):
    site = HeldSite(serve)
    yield site
    site.release.set()

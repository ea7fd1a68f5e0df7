import pytest

from tests.publish.rig import Rig


@pytest.fixture
def rig(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return Rig(tmp_path)

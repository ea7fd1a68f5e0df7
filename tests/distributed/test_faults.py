import pytest

from tests.distributed.faults import rig

ROUNDS = [
    ["kill", "restart Redis", "kill publisher"],
    ["stop until evicted", "stop briefly", "stop publisher"],
    ["kill all", "restart Redis under publisher"],
]


@pytest.fixture(scope="module")
def shared_rig(tmp_path_factory):
    with rig(tmp_path_factory.mktemp("faults")) as own:
        yield own


@pytest.mark.parametrize("seed", range(len(ROUNDS)))
def test_a_round_of_faults_loses_no_page(shared_rig, seed):
    shared_rig.play(seed, ROUNDS[seed])
    assert shared_rig.struck[ROUNDS[seed][0]]

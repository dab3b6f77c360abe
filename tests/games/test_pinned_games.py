import pytest

from tests.games.pinned import digest_of, pinned_games


@pytest.mark.slow
@pytest.mark.parametrize(("command", "digest"), pinned_games().items())
def test_a_seed_gives_the_games_that_it_gave_in_release_1_1(command, digest):
    assert digest_of(command) == digest

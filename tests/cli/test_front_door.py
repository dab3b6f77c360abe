"""What a newcomer types first."""

import pytest

from tests.harness import run


@pytest.mark.parametrize("command", ["", "play", "variants new", "arcade poker"])
def test_help_is_a_command_too(command):
    shown = run(f"help {command}")
    assert (shown.code, shown.out) == (0, run(f"{command} --help").out)


def test_help_for_an_unknown_command_offers_the_nearest():
    refused = run("help plya")
    assert (refused.code, 'Did you mean "play"?' in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("asked", "variant"),
    [("", "classic"), ("fair", "fair"), ("Tuple-Out", "classic"), ("rps", "rps")],
)
def test_rules_takes_a_variant_or_a_game(asked, variant):
    shown = run(f"rules {asked}")
    assert (shown.code, shown.out) == (0, run(f"variants show {variant}").out)

"""Pay tables as presets."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.harness import run
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.games.poker.game import GAME
from tuple_out_cli.games.poker.rules import HANDS

USUAL = {
    "royal_flush": 250,
    "straight_flush": 50,
    "four_of_a_kind": 25,
    "full_house": 9,
    "flush": 6,
    "straight": 4,
    "three_of_a_kind": 3,
    "two_pair": 2,
    "jacks_or_better": 1,
}


def preset(lines):
    Path("mine.toml").write_text(f'game = "poker"\n{lines}\n')
    return "mine.toml"


def shown(variant):
    keys = run("variants show --format json", variant).json
    return keys["funds"], keys["pays"]


def test_the_built_in_tables_and_the_defaults():
    assert shown("poker") == shown(preset("")) == (100, USUAL)
    assert shown("full-pay") == (100, USUAL | {"royal_flush": 800})


def test_a_given_table_is_the_whole_table_however_it_is_spelled():
    mine = preset('Funds = "50"\n[Pays]\nFull-House = 8.0\n"one pair" = "1"')
    assert shown(mine) == (50, dict.fromkeys(USUAL, 0) | {"full_house": 8, "one_pair": 1})


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("[pays]\nflsh = 6", 'unknown key "flsh". Did you mean "flush"?'),
        ("[pays]\nquads = 25", 'Did you mean "four_of_a_kind"?'),
        ("[pays]\nflush = -1", '"flush" must be a whole number from 0 to 1,000,000'),
        ("[pays]\nflush = 1.5", '"flush" must be a whole number'),
        ("[pays]\nflush = true", '"flush" must be a whole number'),
        ("[pays]\nflush = inf", '"flush" must be a whole number'),
        ("[pays]\nflush = 1000001", '"flush" must be a whole number'),
        ("[pays]\nflush = 6\nFlush = 5", "given twice"),
        ("[pays]\nflush = 6\nfunds = 5", '"funds" stands below a [table] line'),
        ("[pays]", "no hand pays anything"),
        ("flush = 6", '"flush" is part of the pay table'),
        ("pays = [250, 50]", '"pays" must be a table headed [pays]'),
        ("funds = 0", '"funds" must be a whole number from 1'),
        ("money = 5", 'Did you mean "funds"?'),
    ],
)
def test_a_bad_preset_is_refused_by_file_and_key(lines, cause):
    refused = run("arcade poker --variant", preset(lines))
    assert (refused.code, refused.out) == (2, "")
    assert "mine.toml" in refused.err
    assert cause in refused.err


def test_a_better_hand_that_pays_less_is_doubted():
    checked = run("variants check", preset("[pays]\nstraight_flush = 50"))
    assert checked.code == 0
    assert '"royal_flush" pays 0, less than "straight_flush"' in checked.out + checked.err


values = st.integers(-2, 2_000_000) | st.floats() | st.booleans() | st.text("19.,x", max_size=3)
tables = st.dictionaries(st.sampled_from([*map(str, HANDS), "x"]), st.integers(0, 9) | values)


@given(st.fixed_dictionaries({}, optional={"funds": values, "pays": tables | values}))
def test_any_keys_give_rules_that_read_back_or_a_refusal(keys):
    try:
        rules = GAME.read_rules(Fields(keys, "fuzz"))
    except UsageError as error:
        assert str(error).startswith("fuzz")
    else:
        assert {GAME.recorded_rules(GAME.write_rules(rules))} == {rules}

import codecs
import os
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.presets import built_in_folder, find_preset, presets_in
from tuple_out_cli.core.text import UNSAFE
from tuple_out_cli.core.variant import game_of

CLEAN = """# café
dice = 4
reroll = "all"
target = 50
finish_round = true

[[bonus]]
when = "no_pair"
points = 3
"""
BUILT_IN = {name: path.read_text() for name, path in presets_in(built_in_folder).items()}


def read(data):
    Path("my.toml").write_bytes(data if isinstance(data, bytes) else data.encode())
    preset = find_preset("my.toml")
    return game_of(preset).read_rules(preset.fields)


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_preset_survives_editors(name):
    text = "# café\n" + BUILT_IN[name]
    saved = [
        codecs.BOM_UTF8 + text.encode(),
        *(text.replace("\n", end) for end in ("\r\n", "\r", " \t\n\n")),
        *(
            text.encode(encoding)
            for encoding in ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
        ),
        text.rstrip(),
        text.upper().replace("TRUE", "true").replace("FALSE", "false"),
    ]
    assert {read(data) for data in saved} == {read(text)}


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("dice", "Dice"),
        ("finish_round", "finish-round"),
        ("finish_round", '"Finish Round"'),
        ('"all"', '"All"'),
        ("50", '"50"'),
        ("50", "50.0"),
        (" = ", "\xa0=\u3000"),
        ("true", '"True"'),
        ("no_pair", "No Pair"),
        ("[[bonus]]", "[Bonus]"),
        ('[[bonus]]\nwhen = "no_pair"\npoints = 3', 'bonus = {\nwhen = "no_pair",\npoints = 3,\n}'),
    ],
)
def test_spellings_with_one_meaning(clean, typed):
    assert read(CLEAN.replace(clean, typed)) == read(CLEAN)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("sids = 8", 'unknown key "sids". Did you mean "faces"?'),
        ("dice = true", '"dice" must be a whole number from 2 to 10, not true'),
        ("target = inf", '"target" must be a whole number'),
        ("target = 50.5", "not 50.5"),
        ('target = "1.000"', '"target" must be'),
        ("faces = [1, true]", "a list of whole numbers"),
        ("faces = [6]", "a list of 2 to"),
        ("finish_round = 1", "true or false"),
        ("dice = 3\nDice = 4", "given twice"),
        ("dice = 3\ndice = 4", "line 2.*given twice"),
        ("[[bonus]]\nwhen = 'pair'\nwhen = 'total'", "line 3.*given twice"),
        ("zero = 0", 'unknown key "zero". Choose from'),
        ("\nreroll = \u201call\u201d", "line 2.*curly quotes"),
        ("reroll = all", "Put words in quotes"),
        ("finish_round = True", "small letters"),
        ("last_turn = yes", "Write true or false"),
        ("faces = 1,2,3", "brackets"),
        ("dice\u200b= 3", "invisible character"),
        ("```toml\ndice = 3\n```", "line 1.*Remove the lines"),
        ("target = 1\xa0000", "line 1"),
        (CLEAN + "turns = 5", '"turns" stands below .* Move it to the top'),
        (CLEAN + "dice = 5", '"dice" stands below'),
        (CLEAN + "face = 5", 'only with when = "pair"'),
        ("[[bonus]]\npoints = 1", '"when" is missing'),
        ('[[bonus]]\nwhen = "total"', 'needs "total"'),
        ('game = "pokre"', 'Did you mean "poker"'),
        ("dice = 7\nfaces = 3", "every roll tuples out"),
        ("#" * 16_385, "limit of 16 KB"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a" + ".a" * 5000 + " = 1", "nested too deeply"),
        ("dice = " + "9" * 5000, "too long"),
        ("dice = 0x" + "f" * 9000, "that large"),
    ],
    ids=lambda text: text[-24:],
)
def test_refusals_name_the_file_and_the_cause(text, told):
    with pytest.raises(UsageError, match=f"^my.toml.*{told.replace('?', '.')}"):
        read(text)


def test_devices_pipes_and_folders_are_refused_unread():
    os.mkfifo("pipe.toml")
    for name, cause in (
        ("/dev/zero", "device"),
        ("pipe.toml", "or a pipe"),
        (str(Path.cwd()), "is a folder"),
    ):
        with pytest.raises(UsageError, match=cause):
            find_preset(name)


def rules_or_clear_error(data):
    try:
        assert isinstance(hash(read(data)), int)
    except UsageError as error:
        assert str(error).startswith("my.toml")
        assert not UNSAFE.search(str(error))


@pytest.mark.slow
@given(st.sampled_from(sorted(BUILT_IN)), st.data())
def test_mangled_files_give_rules_or_a_clear_error(name, data):
    text = BUILT_IN[name].encode()
    for _ in range(5):
        cut = data.draw(st.integers(0, len(text)))
        rules_or_clear_error(
            text[:cut]
            + data.draw(st.binary(max_size=3))
            + text[cut + data.draw(st.integers(0, 4)) :]
        )


ANY_VALUE = st.recursive(
    st.booleans() | st.integers(-2, 12) | st.floats() | st.text(max_size=4) | st.dates(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["when", "dice", "flush"]), inner)
    ),
    max_leaves=4,
)


@pytest.mark.slow
@given(st.sampled_from(sorted(BUILT_IN)), ANY_VALUE)
def test_any_value_for_any_key_gives_rules_or_a_clear_error(name, value):
    preset = find_preset(name)
    game = game_of(preset)
    for key in game.write_rules(game.read_rules(preset.fields)):
        rules_or_clear_error(tomli_w.dumps({"game": game.name, key: value}))


def test_one_word_of_a_variants_name_brings_the_whole_name():
    with pytest.raises(UsageError, match='Did you mean "fort-boyard-junior"'):
        find_preset("Junior")

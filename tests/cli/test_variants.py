import tomllib

import pytest

from tests.harness import home, run, run_process


def shown(variant):
    return run("variants show --format json", variant).json


def test_the_built_in_presets_are_listed_with_classic_first():
    presets = [each for each in run("variants --format json").json if each["game"] == "tuple-out"]
    names = [each["name"] for each in presets]
    assert names[0] == "classic"
    assert {"five-turns", "fair", "all-or-nothing", "four-dice", "d8", "bonus", "balanced"} <= set(
        names
    )
    assert all(each["description"] for each in presets)
    assert run("variants list").out == run("variants").out
    assert max(map(len, run("variants").out.splitlines())) <= 80


def test_show_gives_resolved_keys_and_plain_words():
    assert shown("d8")["faces"] == list(range(1, 9))
    assert (shown("five-turns")["target"], shown("five-turns")["turns"]) == (None, 5)
    assert "Bonus for a straight: +10." in run("variants show bonus").out
    assert "73%" in run("variants show classic").out


@pytest.mark.parametrize(
    ("flags", "keys"),
    [
        ("--dice 2", {"tuple_at": 2, "target": 50}),
        ("--turns 5", {"target": None, "turns": 5}),
        ("--from five-turns --target 9", {"target": 9, "turns": None}),
        (
            "--from fair --no-finish-round --faces 3,1,1",
            {"finish_round": False, "faces": [1, 1, 3]},
        ),
        (
            "--bonus exact,dice=4,1,2,points=-5 --bonus when=pair,face=6,multiplier=2",
            {
                "bonus": [
                    {"when": "exact", "points": -5, "multiplier": 1, "dice": [1, 2, 4]},
                    {"when": "pair", "points": 0, "multiplier": 2, "face": 6},
                ]
            },
        ),
    ],
)
def test_new_writes_what_the_flags_say(flags, keys):
    assert run(f"variants new mine {flags}").code == 0
    assert shown("mine").items() >= keys.items()
    assert tomllib.loads((home() / "variants" / "mine.toml").read_text())["game"] == "tuple-out"


def test_a_bonus_flag_adds_to_the_presets_own():
    run("variants new more --from bonus --bonus no_pair,points=1")
    assert shown("more")["bonus"][:-1] == shown("bonus")["bonus"]


def test_new_overwrites_only_with_force():
    run("variants new mine --dice 4")
    assert "--force" in run("variants new MINE --dice 5").err
    assert shown("mine")["dice"] == 4
    run("variants new MINE --dice 5 --force")
    assert shown("mine")["dice"] == 5
    assert len(list((home() / "variants").iterdir())) == 1


@pytest.mark.parametrize(
    "name", ["../x", "a/b", "classic", "Five_Turns", "", ".", "nul", "x" * 41, "a\nb"]
)
def test_new_refuses_names_that_escape_or_shadow(name, tmp_path):
    assert run("variants new --force", name).code == 2
    assert list(tmp_path.rglob("*")) == []


def test_check_judges_each_file(tmp_path):
    (tmp_path / "good.toml").write_text('[[bonus]]\nwhen = "pair"\nface = 9\npoints = 1')
    (tmp_path / "bad.toml").write_text("sids = 8")
    (tmp_path / "empty.toml").touch()
    checked = run("variants check bad.toml good.toml gone.toml empty.toml")
    assert "empty.toml: It sets no keys" in checked.err
    assert checked.code == 2
    assert "good.toml is fine" in checked.out
    assert 'bad.toml: unknown key "sids". Did you mean "faces"?' in checked.err
    assert "gone.toml: cannot be read" in checked.err
    assert "pair of 9s never changes a score" in checked.err


def test_a_broken_or_hostile_own_preset_does_not_spoil_the_list():
    folder = home() / "variants"
    folder.mkdir(parents=True)
    (folder / "broken.toml").write_text("dice =")
    (folder / "classic.toml").write_text("dice = 9")
    (folder / "loud.toml").write_text('description = "[red]\\u001b[2J :pig:"')
    listed = run("variants")
    assert listed.code == 0
    assert "[red]\\x1b[2J :pig:" in listed.out
    assert "\x1b" not in listed.out + run("variants show loud").out
    assert "broken.toml" in listed.err
    assert "classic.toml" in listed.err
    assert shown("classic")["dice"] == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "offered"), [("pl", "play"), ("play --variant fi", "five-turns")]
)
def test_shell_completion(words, offered):
    asked = {"_TUPLE_OUT_COMPLETE": "complete_bash", "COMP_WORDS": f"tuple-out {words}"}
    assert run_process("", env=asked | {"COMP_CWORD": str(len(words.split()))}).out.split() == [
        offered
    ]


def test_an_arcade_preset_that_does_not_name_its_game_is_told_so(tmp_path):
    (tmp_path / "x.toml").write_text("funds = 5")
    assert 'add game = "poker"' in run("variants check x.toml").err


def test_the_list_describes_an_own_preset_as_it_is_now():
    run("variants new mine --dice 4")
    path = home() / "variants" / "mine.toml"
    path.write_text(path.read_text().replace("dice = 4", "dice = 5"))
    assert "5d6, to 50" in run("variants").out

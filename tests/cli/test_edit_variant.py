"""A preset's life: its name, its edits and its deletion."""

import os
from pathlib import Path

import pytest

from tests.harness import Pty, home, logged, run


@pytest.fixture
def editor(monkeypatch):
    """Give a way to make some lines of sh the editor. They have the file as "$1"."""

    def use(script):
        Path("my editor").write_text(script)
        monkeypatch.setenv("VISUAL", "sh 'my editor'")
        monkeypatch.setenv("EDITOR", "false")

    return use


@pytest.fixture
def mine():
    run("variants new mine --dice 4 --bonus pair,points=2")
    return home() / "variants" / "mine.toml"


def shown(name):
    return run("variants show --format json", name).json


def drafts():
    return sorted(path.name for path in home().glob("variants/drafts/*"))


@pytest.mark.parametrize(
    ("name", "spelled"),
    [("Smith rules", "smith-rules"), ("Mr. O\u2019Neil & co", "mr. o'neil & co"), ("हिंदी", "हिंदी")],
)
def test_a_name_as_people_type_it_works_everywhere(name, spelled):
    assert run(f"variants new {name}").code == 0
    assert run("play --players ana --auto --turns 1 --variant", spelled).code == 0
    assert logged()[0]["variant"] == name
    assert run("stats --format json --variant", spelled).json["games"] == 1
    assert run(f"variants show {name}").code == 0
    assert run(f"variants delete {name} --format json").json["name"] == name


def test_a_flags_stray_value_does_not_become_part_of_the_name():
    assert "put it in quotes" in run("variants new mine --faces 4 6").err


def test_a_recipe_can_be_pasted_under_a_presets_bonuses(editor, mine):
    editor("""printf '[[bonus]]\\nwhen = "straight"\\npoints = 7\\n' >> "$1" """)
    assert "Bonus for a straight: +7." in run("variants edit MINE").out
    assert [bonus["points"] for bonus in shown("mine")["bonus"]] == [2, 7]
    assert drafts() == []


@pytest.mark.parametrize(
    ("ending", "code", "told"),
    [
        ("", 2, 'unknown key "sids"'),
        ("exit 3", 1, "failed, with exit code 3"),
        ("kill -INT $PPID", 130, "your edit is kept"),
    ],
)
def test_a_bad_edit_leaves_the_preset_and_can_be_taken_up_again(editor, mine, ending, code, told):
    before = mine.read_bytes()
    editor(f'echo "sids = 8" > "$1"; {ending}')
    failed = run("variants edit mine")
    assert (failed.code, mine.read_bytes()) == (code, before)
    assert told in failed.err
    editor('sed s/sids/faces/ "$1" > mended; cat mended > "$1"')
    assert run("variants edit mine --format json").json["changed"]
    assert (mine.read_text(), drafts()) == ("faces = 8\n", [])


@pytest.mark.parametrize("script", ["", ': > "$1"', 'rm "$1"'])
def test_no_change_writes_nothing(editor, script):
    editor(script)
    assert "Nothing was changed" in run("variants edit golf").out
    assert list(home().rglob("*.toml")) == []


def test_an_old_draft_does_not_undo_a_newer_preset(editor, mine):
    editor('echo "dice = 1" > "$1"')
    run("variants edit mine")
    os.utime(mine.parent / "drafts" / mine.name, (0, 0))
    editor("")
    assert "mine.old" in run("variants edit mine").err
    assert (shown("mine")["dice"], drafts()) == (4, ["mine.old"])


def test_a_broken_preset_can_be_mended(editor, mine):
    mine.write_text("dice =")
    editor('echo " 5" >> "$1"')
    assert run("variants edit mine").code == 0
    assert shown("mine")["dice"] == 5


@pytest.mark.parametrize(
    ("name", "copy"), [("golf", "golf"), ("classic", "my-classic"), ("poker", "my-poker")]
)
def test_a_built_in_preset_is_copied_first(editor, name, copy):
    before = shown(name)
    editor('echo "# ours" >> "$1"')
    assert "your own copy" in run("variants edit", name).out
    assert (home() / "variants" / f"{copy}.toml").read_text().endswith("# ours\n")
    assert shown(copy) == before
    again = run("variants edit", name)
    assert (f"variants edit {copy}" in again.err) == (copy != name)
    assert run("variants delete", copy).code == 0
    assert shown(name) == before


@pytest.mark.parametrize(
    ("command", "told"),
    [(" ", "No editor is chosen"), ("nonesuch -w", "names no program"), ("'ed", "Cannot read")],
)
def test_a_missing_editor_is_explained(monkeypatch, mine, command, told):
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", command)
    refused = run("variants edit mine")
    assert (refused.code, drafts()) == (2, [])
    assert told in refused.err


@pytest.mark.parametrize(
    ("name", "told"),
    [("golf", "is built in"), ("./x.toml", "is a path"), ("mien", 'Did you mean "mine"')],
)
def test_only_a_preset_of_your_own_is_deleted(mine, name, told):
    Path("x.toml").touch()
    refused = run("variants delete", name)
    assert (refused.code, mine.exists(), Path("x.toml").exists()) == (2, True, True)
    assert told in refused.err


@pytest.mark.slow
def test_games_outlive_their_preset(mine):
    run("play --players ana,bo --variant mine --seed 1", typed="s\n" * 99)
    run("play --players ana,bo --variant mine --seed 2", typed="s\nq\n")
    assert run("variants delete mine").code == 0
    assert not mine.exists()
    for command in ("replay", "play --resume", "play --again"):
        assert run(command, typed="s\n" * 99).code == 0
    assert [(game["variant"], game["rules"]["dice"]) for game in logged()] == [("mine", 4)] * 3
    assert run("stats --variant mine --format json").json["games"] == 3


@pytest.mark.slow
def test_a_terminal_is_asked(editor, mine):
    editor('if grep -q 99 "$1"; then echo "dice = 5"; else echo "dice = 99"; fi > x; mv x "$1"')
    terminal = Pty("variants edit mine")
    terminal.answer("again? [y/N]", "y")
    assert terminal.finish() == 0
    assert shown("mine")["dice"] == 5
    for answer, is_kept in (("", True), ("y", False)):
        terminal = Pty("variants delete mine")
        terminal.answer("Delete mine? [y/N]", answer)
        assert (terminal.finish(), mine.exists()) == (0, is_kept)

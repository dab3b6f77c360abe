"""A preset's life: its name, its edits and its deletion."""

import os
import shlex
from pathlib import Path

import pytest

from tests.harness import PROGRAM, Pty, home, logged, run, run_process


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
    return sorted(path.name for path in home().glob("variants/drafts/*") if path.suffix != ".base")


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
        ("kill -INT {tests}", 130, "your edit is kept"),
    ],
)
def test_a_bad_edit_leaves_the_preset_and_can_be_taken_up_again(editor, mine, ending, code, told):
    before = mine.read_bytes()
    editor(f'echo "sids = 8" > "$1"; {ending.format(tests=os.getpid())}')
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
    assert list(home().glob("variants/*.toml")) == []


def test_an_old_draft_does_not_undo_a_newer_preset(editor, mine):
    editor('echo "dice = 1" > "$1"')
    run("variants edit mine")
    run("variants new mine --force --dice 5")
    os.utime(mine, (0, 0))  # A copy from a backup keeps its old time.
    editor('echo "dice = 0" > "$1"')
    assert "mine.old" in run("variants edit mine").err
    run("variants new mine --force --dice 6")
    assert "mine-2.old" in run("variants edit mine").err
    kept = [(mine.parent / "drafts" / name).read_text() for name in ("mine.old", "mine-2.old")]
    assert (shown("mine")["dice"], kept) == (6, ["dice = 1\n", "dice = 0\n"])


def test_a_preset_that_changes_under_an_edit_loses_neither_version(editor, mine):
    editor(f'echo "dice = 5" > "$1"; echo "dice = 6" > {mine}')
    late = run("variants edit mine")
    assert (late.code, shown("mine")["dice"]) == (1, 6)
    assert "was changed while you edited it" in late.err
    assert Path(late.err.splitlines()[-1].strip()).read_text() == "dice = 5\n"


@pytest.mark.slow
def test_a_second_edit_of_an_open_preset_is_refused(editor, mine):
    second = f"VISUAL='echo dice = 6 >' {shlex.join(PROGRAM)} variants edit mine 2> told"
    editor(f'echo "dice = 5" > "$1"; {second} || true')
    assert run("variants edit mine").code == 0
    assert "open in another editor" in Path("told").read_text()
    assert shown("mine")["dice"] == 5


def test_an_editor_that_returns_at_once_keeps_its_draft(editor, mine):
    editor("")
    assert "--wait" in run("variants edit mine").err
    (mine.parent / "drafts" / mine.name).open("r+").close()
    (mine.parent / "drafts" / mine.name).write_text("dice = 7")
    assert run("variants edit mine --format json").json["changed"]
    assert shown("mine")["dice"] == 7


def test_the_shell_runs_the_editor_but_not_the_presets_name(monkeypatch):
    run("variants new", "a$(touch hit)`touch hit`")
    Path("ed").write_text('#!/bin/sh\necho "dice = $DICE" > "$1"')
    Path("ed").chmod(0o755)
    monkeypatch.setenv("HOME", str(Path.cwd()))
    monkeypatch.setenv("VISUAL", "DICE=7 $HOME/ed")
    assert run("variants edit", "a$(touch hit)`touch hit`").code == 0
    assert (shown("a$(touch hit)`touch hit`")["dice"], Path("hit").exists()) == (7, False)


@pytest.mark.slow
def test_the_editors_screen_stays_out_of_the_data(editor, mine):
    editor('echo screen; echo "dice = 5" > "$1"')
    edited = run_process("variants edit mine --format json")
    assert (edited.json["changed"], edited.err) == (True, "screen\n")


def test_of_two_presets_that_are_spelled_alike_only_the_named_one_goes(mine):
    spaced, hyphened = (mine.with_stem(name) for name in ("Smith rules", "smith-rules"))
    for path in (spaced, hyphened):
        path.touch()
    assert "could be" in run("variants delete SMITH_RULES").err
    assert run("variants delete smith-rules").code == 0
    assert (spaced.exists(), hyphened.exists()) == (True, False)


def test_deleting_a_preset_keeps_an_unfinished_edit(editor, mine):
    editor('echo "dice = 1" > "$1"')
    run("variants edit mine")
    run("variants delete mine")
    assert drafts() == ["mine.toml"]


@pytest.mark.slow
def test_a_preset_that_appears_during_the_questions_is_not_replaced(mine):
    terminal = Pty("variants new ours")
    terminal.answer("dice? [3]", "")
    mine.rename(mine.with_stem("ours"))
    for prompt in ("die? [6]", "[50]", "[done]", "now? [y/N]"):
        terminal.answer(prompt, "")
    assert terminal.finish() == 0
    assert (shown("ours")["dice"], shown("ours-2")["dice"]) == (4, 3)


@pytest.mark.parametrize(
    ("file", "contents", "asked", "told"),
    [
        ("home/variants/ours.toml.txt", "", "ours", "with the ending .txt"),
        ("home/variants/ours.rtf", "", "ours", "with the ending .rtf"),
        ("ours.toml.txt", "", "ours.toml", "with the ending .txt"),
        ("ours.toml", "", "ours", "give its whole name: ours.toml"),
        ("home/variants/ours.toml", "{\\rtf1\\ansi dice = 4}", "ours", "saved as rich text"),
    ],
)
def test_a_preset_that_an_editor_saved_its_own_way_is_explained(mine, file, contents, asked, told):
    Path(file).write_text(contents)
    assert told in run(f"play --players ana --variant {asked}").err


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
    [(" ", "No editor is chosen"), ("nonesuch -w", "cannot run"), ("'ed", "cannot run")],
)
def test_a_missing_editor_is_explained(monkeypatch, mine, command, told):
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", command)
    before = mine.read_bytes()
    refused = run("variants edit mine")
    assert (refused.code, mine.read_bytes()) == (2, before)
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

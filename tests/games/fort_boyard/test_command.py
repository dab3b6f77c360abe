import copy
import io
import json
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.games.fort_boyard.players import Tourist, rehearse, right_answer, wrong_answer
from tests.games.setups import stage_on
from tests.harness import Pty, home, logged, run, run_process, saves
from tuple_out_cli.core.players import Player
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.game import GAME
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.ui.game_screens import open_screen
from tuple_out_cli.ui.prompts import HINT_WORDS, QUIT_WORDS
from tuple_out_cli.ui.terminal import Terminal

FORT = "arcade fort-boyard"
RIDDLE = {"question": "Où est [bold]le chat?", "answers": ["là-bas", 42], "source": "my own"}
CODE = {"word": "R2D2", "clues": ["robot", "beeps", "short", "blue", "space", "dome"]}


def flat(text):
    return " ".join(text.split())


def write(path, entries, encoding="utf-8"):
    text = entries if isinstance(entries, str) else json.dumps(entries, ensure_ascii=False)
    path.write_text(text, encoding)
    return path


@pytest.mark.slow
@pytest.mark.parametrize(("wins", "result"), [(True, "won"), (False, "lost")])
def test_a_whole_adventure_from_a_pipe(wins, result):
    _, typed = rehearse(Tourist(wins), 1)
    flags = "--players ana,bo --professions pilot,cook --leader BO --seed 1"
    ran = run(f"{FORT} {flags}", typed=typed)
    (record,) = logged()
    assert (ran.code, ran.err) == (0, "")
    assert f"Adventure {result}: ana and bo" in ran.out
    assert f"You {result}!" in ran.out
    assert ran.out.isascii()
    assert record["winners"] == ["ana", "bo"] * wins
    assert record["team"] == {"professions": ["pilot", "cook"], "leader": 1}
    assert sum(player["score"] for player in record["players"]) == 3
    assert f"Adventure {result}" in run("replay").out

    bo = run("stats --game fort-boyard --player bo --format json").json
    own = [each for each in record["challenges"] if each["player"] == 1]
    assert (bo["adventures_led"], bo["challenges_attempted"]) == (1, len(own))
    assert bo["challenges_won"] == sum(each["won"] for each in own)
    assert "treasure" in run("stats --game fort-boyard --player bo --all").out


@pytest.mark.slow
@pytest.mark.parametrize("name", CHALLENGES)
def test_practice_is_recorded_and_replayed_but_not_counted(name):
    for player in (right_answer, wrong_answer):
        match, typed = rehearse(player, 2, Rules(challenge=name), size=1)
        assert run(f"{FORT} --players ana --seed 2 --challenge {name}", typed=typed).code == 0
        (attempt,) = (record := logged()[-1])["challenges"]
        assert attempt["challenge"] == name
        assert record["players"][0]["result"] == ("win" if attempt["won"] else "loss")
        assert match.state.view.board.news in run("replay", record["id"]).out
    assert run("stats --game fort-boyard --format json").json["games"] == 0


def test_a_team_says_who_practises_by_name_and_mistakes_cost_nothing():
    typed = "cy\nBO\nnine\n4\n" + "3\n" * 5
    ran = run(f"{FORT} --players ana,bo --challenge nim", typed=typed)
    assert '"cy" is not in the team' in ran.out
    assert '"nine" cannot be read' in ran.out
    assert "4 is not on offer" in ran.out
    assert [player["score"] for player in logged()[0]["players"]] == [0, 1]
    assert "Practice won by bo" in run("replay").out


def riddle_of(answer):
    write(Path("r.json"), [{"question": "What am I?", "answers": [answer]}])
    return f"{FORT} --players ana --challenge riddle --riddles r.json"


def test_commands_slips_and_lists_cost_no_try_and_a_miss_brings_a_hint():
    typed = "help\nhint\n/help\ncadle\nlamp or candle\nlamp\nquit\n"
    ran = run(riddle_of("a candle"), typed=typed)
    assert (ran.code, json.loads(saves()[0].read_text())["moves"]) == (0, ["lamp"])
    for words in ("has 6 letters.", "nearly", "One guess", "starts with C"):
        assert words in ran.out
    resumed = run(f"{FORT} --resume", typed="I think it is candles\n")
    assert "Tried so far: lamp" in resumed.out
    assert "starts with C" in resumed.out
    (record,) = logged()
    assert (record["v"], record["challenges"][0]["answers"]) == (1, ["lamp", "a candle"])
    assert "You won!" in run("replay").out


@pytest.mark.parametrize("word", ["help", "h", "hint", "q", "quit", "score"])
def test_a_command_that_is_the_answer_wins(word):
    run(riddle_of(word), typed=f"/help\n{word}\n")
    assert logged()[0]["winners"] == ["ana"]


@pytest.mark.parametrize("challenge", ["riddle", "treasure"])
def test_no_table_command_costs_a_try(challenge):
    screen = open_screen(stage_on(Terminal(io.StringIO()), GAME, Rules(), [Player("ana")]))
    words = [word for command in screen.table_commands() for word in command.spellings]
    typed = [word for word in words if word not in QUIT_WORDS]
    command = f"{FORT} --players ana --challenge {challenge} --seed 1"
    ran = run(command, typed="\n".join([*typed, "zebra", "q\n"]))
    assert json.loads(saves()[0].read_text())["moves"] == ["zebra"]
    assert len(re.findall(r"Hint: the answer has \d+ letters\.", ran.out)) == len(HINT_WORDS)


def test_an_h_that_cost_a_try_in_a_stored_game_is_still_a_miss():
    run(riddle_of("a candle"), typed="q\n")
    save = json.loads(saves()[0].read_text())
    saves()[0].write_text(json.dumps(save | {"moves": ["h"]}))
    run(f"{FORT} --resume", typed="h\ncandle\n")
    assert logged()[0]["challenges"][0]["answers"] == ["h", "candle"]
    assert '"h" is not it' in run("replay").out


def test_a_fort_with_fewer_riddles_than_keys_and_no_other_door_is_refused():
    write(Path("r.json"), [RIDDLE])
    write(Path("quiz.toml"), 'game = "fort-boyard"\nchallenges = ["riddle"]')
    command = f"{FORT} --players ana --variant quiz.toml --riddles r.json"
    ran = run(command, typed="q\n")
    assert (ran.code, saves()) == (2, [])
    assert "only 1 riddle to win 3 keys by. Add more, or use --keys 1." in flat(ran.err)
    assert run(f"{command} --keys 1", typed="q\n").code == 0


def test_unforgiven_guesses_are_each_a_try_and_commands_need_a_slash():
    command = f"{riddle_of('a candle')} --no-forgive"
    assert run(command, typed="quit\n/hint\n/help\ncandles\n/quit\n").code == 0
    assert json.loads(saves()[0].read_text())["moves"] == ["quit", "candles"]
    assert "Tried so far: quit" in run(f"{FORT} --resume", typed="/q\n").out


@pytest.mark.slow
@pytest.mark.parametrize(("flag", "news"), [("", "is right"), ("--no-forgive", "is not it")])
def test_a_terminal_forgives_unless_told_not_to(flag, news):
    game = Pty(f"{riddle_of('scissors')} --pace 0 {flag}")
    game.answer("ana>", "sissors")
    game.wait_for("ana>", "[y/N]")
    game.child.close(force=True)
    assert news in game.text


def test_an_older_save_and_its_record_are_judged_to_the_letter():
    run(riddle_of("scissors"), typed="q\n")
    save = json.loads(saves()[0].read_text())
    del save["setup"]["forgiving"]
    saves()[0].write_text(json.dumps(save | {"moves": ["sissors"]}))
    resumed = run(f"{FORT} --resume", typed="/help\nhelp\nscissor\n")
    (attempt,) = logged()[0]["challenges"]
    assert (attempt["answers"], attempt["won"]) == (["sissors", "help", "scissor"], False)
    assert "Hint" not in resumed.out
    assert '"sissors" is not it' in run("replay").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_own_files_are_needed_only_to_start(tmp_path, encoding):
    riddles = write(tmp_path / "r.json", [RIDDLE], encoding)
    clues = write(tmp_path / "c.json", [CODE], encoding)
    started = run(
        f"{FORT} --players ana --keys 1 --riddles", riddles, "--clues", clues, typed="4\nq\n"
    )
    assert RIDDLE["question"] in started.out
    riddles.unlink()
    clues.unlink()
    assert run(f"{FORT} --resume", typed="LA BAS\nr2 d2\n").code == 0
    assert logged()[0]["winners"] == ["ana"]
    assert RIDDLE["question"] in run("replay").out


@pytest.mark.parametrize(
    ("flag", "entries", "complaint"),
    [
        ("riddles", [], "a list of one riddle or more"),
        ("riddles", RIDDLE, "a list of one riddle or more"),
        ("riddles", [RIDDLE, "why?"], "riddle 2: write it as"),
        ("riddles", [RIDDLE, {"question": "Why?"}], 'riddle 2: "answers" is missing'),
        ("riddles", [{"question": "Why?", "ansers": "x"}], 'Did you mean "answers"'),
        ("riddles", [RIDDLE, RIDDLE], "riddle 2: it asks the same as riddle 1"),
        ("riddles", [RIDDLE | {"answers": []}], 'riddle 1: "answers" is empty'),
        ("riddles", [RIDDLE | {"answers": ["x", "?"]}], 'answer 2, "?", could not be typed'),
        ("riddles", [RIDDLE | {"answers": [True]}], "answer 1 must be text"),
        ("riddles", [RIDDLE | {"question": "a\x1b[2J"}], "holds a character that is not text"),
        ("riddles", [RIDDLE | {"question": "why " * 90}], "longer than 300"),
        ("riddles", '[{"question": "a", "answers": "b", "question": "c"}]', '"question" twice'),
        ("riddles", '[\n{"question": "a", "answers": ["b"],}]', "line 2"),
        ("riddles", "\n", "the file is empty"),
        ("riddles", "[" * 100_000, "nested too deeply"),
        ("riddles", "9" * 5000, "far too long"),
        ("riddles", " " * 600_000, "larger than the limit"),
        ("clues", [CODE, CODE | {"clues": list("abcdA")}], 'code word 2: "R2D2" needs 5 different'),
        ("clues", [CODE | {"clues": "abcde"}], '"clues" must be a list'),
        ("clues", [CODE | {"answer": "r2"}], 'Did you mean "answers"'),
        ("clues", [CODE | {"word": " "}], "code word 1: the word is empty"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_before_play(tmp_path, flag, entries, complaint):
    ran = run(f"{FORT} --players ana --{flag}", write(tmp_path / "own.json", entries))
    assert (ran.code, ran.out, saves()) == (2, "", [])
    assert "own.json" in ran.err
    assert complaint in flat(ran.err)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("", "Say who plays"),
        ("--players a,b,c,d", "1 to 3 players"),
        ("--players ana,bot:random", "people only"),
        ("--players ana,bo --professions cook", "gives 1 for 2 players"),
        ("--players ana --professions " + "x" * 41, "too long"),
        ("--players ana,bo --leader cy", '--leader: "cy" is not in the team'),
        ("--gui --leader cy", "need --players"),
        ("--players ana --challenge chess", "--challenge must be"),
        ("--players ana --keys 10", "--keys must be"),
        ("--players ana --variant classic", "not of Fort Boyard"),
        ("--players ana --clues nowhere.json", "cannot be read"),
    ],
)
def test_bad_flags_are_refused(flags, complaint):
    ran = run(f"{FORT} {flags}")
    assert (ran.code, ran.out, saves()) == (2, "", [])
    assert complaint in flat(ran.err)


def places(value):
    """Every list or object inside a JSON value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def damaged(original, keys, rng):
    whole = copy.deepcopy(original)
    holder, key = rng.choice([place for key in keys for place in places(whole[key])])
    junk = [None, -1, 0, 2, 7, 10**30, 1.5, True, "", "x", "nim", "\x1b[2J", "\ud800", [], [[]], {}]
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = rng.choice(junk)
    return json.dumps(whole)


@pytest.mark.slow
def test_a_damaged_history_is_reported_and_never_crashes():
    _, typed = rehearse(Tourist(), 6, Rules(9))
    run(f"{FORT} --players ana,bo --keys 9 --seed 6", typed=typed)
    (record,), rng, codes = logged(), random.Random(0), []
    for _ in range(120):
        (home() / "records.jsonl").write_text(damaged(record, ["team", "challenges"], rng))
        replayed, counted = run("replay"), run("stats --game fort-boyard --player bo")
        assert "\x1b" not in replayed.out + replayed.err + counted.out + counted.err
        assert replayed.code == 0 or "damaged" in replayed.err
        codes.append(replayed.code)
    assert codes.count(1) > 80


@pytest.mark.slow
def test_a_damaged_setup_is_reported_and_left_alone(tmp_path):
    files = ["--riddles", write(tmp_path / "r", [RIDDLE]), "--clues", write(tmp_path / "c", [CODE])]
    run(f"{FORT} --players ana,bo", *files, typed="4\n2\nno\n/quit\n")
    (path,), rng, refused = saves(), random.Random(0), 0
    save = json.loads(path.read_text())
    for _ in range(100):
        path.write_text(text := damaged(save, ["setup"], rng))
        ran = run(f"{FORT} --resume", typed="/quit\n")
        assert "\x1b" not in ran.out + ran.err
        assert ran.code == 0 or (ran.code, path.read_text()) == (1, text)
        refused += ran.code
    assert refused > 50


def test_without_the_extra_the_window_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    ran = run(f"{FORT} --players ana --gui")
    assert (ran.code, saves()) == (1, [])
    assert "pip install pygame-ce" in ran.err


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_window_says_so(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    ran = run_process(f"{FORT} --players ana --gui", env={"XDG_RUNTIME_DIR": str(tmp_path)})
    assert (ran.code, ran.out, saves()) == (1, "", [])
    assert "Cannot open a window" in ran.err


@pytest.mark.slow
def test_the_terminal_game_loads_neither_pygame_nor_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "tuple_out_cli", *FORT.split()]
    ran = subprocess.run(
        [*command, "--players", "ana"], input="q\n", capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "tuple_out_cli.games.fort_boyard.screen.window" in loaded
    assert not loaded & {"pygame", "numpy"}


@pytest.mark.parametrize("stuck", ["skip", "Give up", "I give up!", "I don't know", "no idea"])
def test_giving_up_is_no_wrong_answer_and_may_be_the_right_one(stuck):
    for answer, recorded in (("a ship", ["a ship"]), (stuck, [stuck])):
        Path("r.json").write_text(json.dumps([{"question": "What?", "answer": answer}]))
        command = "arcade fort-boyard --players ana --challenge riddle --riddles r.json"
        played = run(command, typed=f"{stuck}\n{answer}\n")
        assert ("Stuck?" in played.out) == (answer != stuck)
        assert logged()[-1]["challenges"][0]["answers"] == recorded


@pytest.mark.slow
@pytest.mark.parametrize("answered", [0, 1, 2, 3, 5])
def test_quit_leaves_the_team_form(answered):
    screen = Pty("arcade fort-boyard")
    for typed in [*["2", "ana", "bo", "", ""][:answered], "quit"]:
        screen.wait_for(">", ":")
        screen.child.sendline(typed)
    assert (screen.finish(), saves()) == (0, [])


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "roles"), [("", ["cook", "", "bo"]), ("--leader bo", [])])
def test_two_names_at_the_first_visits_prompt_are_two_players(flags, roles):
    screen = Pty(f"{FORT} --pace 0 {flags}")
    screen.wait_for("Players>", ":")
    screen.child.sendline("mum,bo")
    for typed in roles:
        screen.answer("):", typed)
    screen.answer("door?", "q")
    assert screen.finish() == 0
    assert json.loads(saves()[0].read_text())["setup"]["team"]["leader"] == 1
    assert re.search(r"mum +\w+ +0 keys\s+bo +adventurer, leader", screen.text)


@pytest.mark.slow
def test_enter_rolls_the_dice_on_a_terminal_but_not_in_a_pipe():
    command = "arcade fort-boyard --players ana --challenge dice --seed 3 --pace 0"
    assert "You roll 4" not in run(command, typed="\nq\n").out
    screen = Pty(command)
    screen.answer("ana>", "")
    screen.answer("ana>", "q")
    assert (screen.finish(), "You roll 4 and 1" in screen.text) == (0, True)

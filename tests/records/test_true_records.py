"""No record or best is set by a game that did not earn it."""

import gzip
import json
from pathlib import Path

import pytest

from tests.games.short_game import ShortGame
from tests.harness import home, logged, run
from tuple_out_cli import api
from tuple_out_cli.core.listings import game_names

STOPS = "s\n" * 99


def sound_and_forged():
    """Take the only game off the record, and write it to two files: as it is, and with 999."""
    (game,) = logged()
    (home() / "records.jsonl").unlink()
    Path("sound").write_text(json.dumps(game) + "\n")
    game["players"][0]["score"] = 999
    Path("forged").write_text(json.dumps(game) + "\n")
    return game["id"]


@pytest.mark.parametrize("flags", ["", "--auto"])
def test_an_import_takes_the_sound_copy(flags):
    run(f"play --players ana,bo --seed 1 {flags}", typed=STOPS)
    sound_and_forged()
    Path("both").write_text(Path("forged").read_text() + Path("sound").read_text())
    refused = run("records import forged")
    assert (refused.code, logged()) in [(1, []), (2, [])]
    assert "does not lead to its result" in refused.err
    assert run("records import both").code == 1
    assert logged() == [json.loads(Path("sound").read_text())]
    assert run("records import sound").code == 0


@pytest.mark.slow
@pytest.mark.parametrize("game", game_names())
def test_a_persons_forged_game_counts_nowhere_and_gives_way_to_its_sound_copy(game):
    ShortGame(game, 7).play()
    game_id = sound_and_forged()
    (home() / "records.jsonl").write_text(Path("forged").read_text())
    for command in ("stats", "stats --player ana", "stats --last 5", "records export"):
        shown = run(f"{command} --game {game}")
        assert "999" not in shown.out.replace(str(home()), "")
        assert "Skipped 1 damaged line" in shown.err
    assert list(api.read_records()) == []
    assert "is damaged" in run("replay", game_id).err
    assert run("records import sound --format json").json[0]["games"] == 1
    assert run("replay", game_id).code == 0


def test_an_import_of_a_cut_archive_fails():
    run("play --players ana,bo --auto --games 3 --records other")
    Path("cut.gz").write_bytes(gzip.compress(Path("other").read_bytes())[:-4])
    assert (run("records import cut.gz").code, len(logged())) == (1, 3)


def test_a_solo_race_is_won_by_the_fewest_turns_and_sets_no_high_score():
    run("play --players ana,bo --target 12 --rolls 4,4,5", typed=STOPS)
    races = ["1,1,2,1,2,3,6,6,5", "3,4,5", "1,1,2,6,6,5"]
    slow, quick, middling = (
        run(f"play --players cy --target 12 --rolls {rolls}", typed=STOPS).out for rolls in races
    )
    assert "cy sets the pace to beat, 3 turns" in slow
    assert "New record! cy took 1 turn, beating 3 by cy" in quick
    assert "record" not in middling
    assert "The score to beat is 13, by ana." in run("stats").out
    cy = api.stats(player="cy")
    assert (cy["fewest_turns"], cy["best"]) == (1, None)
    assert api.stats(player="ana")["fewest_turns"] is None
    assert "Quickest race alone: 1 turn." in run("stats --player cy").out


def test_solo_races_alone_make_a_leaderboard():
    run("play --players cy --target 12 --rolls 1,1,2,6,6,5", typed=STOPS)
    assert "The pace to beat alone is 2 turns, by cy." in run("stats").out
    assert "won in 2 turns" in run("stats --all").out
    assert "cy (2 turns)" in run("stats --game all").out


@pytest.mark.parametrize(
    "flags", ["", "--all", "--player ana", "--player ana --all", "--player ana --player bo"]
)
def test_a_bots_games_never_pass_for_a_persons(flags):
    run("play --players ana,bo --auto --games 9 --seed 1")
    shown = run(f"stats {flags}").out.replace("under the name ana.", "")
    assert shown.count("ana") == shown.count("ana (bot)") > 0


def test_a_win_over_a_stand_in_is_no_win_over_the_person():
    run("play --players ana,bo=bot:cautious --target 5 --seed 1", typed=STOPS)
    assert "ana leads bo (bot) by 1 win to 0." in run("stats --player ana").out


def test_only_a_players_own_games_are_offered():
    run("play --players ana,bo --target 5 --seed 1", typed=STOPS)
    run("arcade rps --players bo --rounds 1", typed="r\n")
    assert "rps" not in run("stats --player ana").out
    assert "Try --game rps" in run("stats --player bo").out

"""Undo, head starts, series and leaving."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.tuple_out.strategies import rules_of
from tests.harness import home, logged, new_home, run, saves, timeless
from tuple_out_cli import api
from tuple_out_cli.core.match import CHANCE, NOBODY
from tuple_out_cli.games.tuple_out.bots import make_bot
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.records.log import Log
from tuple_out_cli.table.saves import Save

TABLE = "play --players ana,bot:random,bo --target 25"


def lines(words):
    return "".join(f"{word}\n" for word in words)


def in_sittings(command, words):
    """Type the words, resuming after each q."""
    for number, part in enumerate(lines(words).split("q\n")):
        if not logged():
            ran = run("play --resume" if number else command, typed=part + "q\n")
            assert ran.code == 0, ran.err


@pytest.mark.slow
@settings(max_examples=settings().max_examples // 2)
@given(st.lists(st.sampled_from(["r", "s", "undo", "undo", "q"]), max_size=16), st.integers(0, 99))
def test_moves_and_undos_give_the_game_of_the_surviving_moves(words, seed):
    game, surviving, undos, typed = (
        api.new_game(["ana,bot:random,bo"], seed=seed, target=25),
        [],
        0,
        [],
    )
    for word in [*words, *["s"] * 60]:
        if game.is_over:
            break
        typed.append(word)
        if word in ("r", "s"):
            game.push(game.view["free"] if word == "r" else [])
            surviving.append(word)
        elif word == "undo" and surviving:
            game.pop()
            surviving.pop()
            undos += 1
    with new_home():
        in_sittings(f"{TABLE} --seed {seed}", typed)
        run(f"{TABLE} --seed {seed}", typed=lines(surviving))
        undone, plain = map(timeless, logged())
    assert undone.pop("undos", 0) == undos
    assert undone == plain


@pytest.mark.slow
@settings(max_examples=settings().max_examples // 2)
@given(st.data())
def test_so_do_real_dice(data):
    rules, surviving, typed = rules_of(target=25), [], []
    bots = {1: make_bot("bot:cautious", rules, 2)}
    states = [GAME.engine(rules, 2).start()]
    while states[-1].actor != NOBODY:
        state, engine = states[-1], GAME.engine(rules, 2)
        slip = data.draw(st.sampled_from([None, None, "undo", "q"])) if len(typed) < 25 else None
        if slip:
            typed.append(slip)
            if slip == "undo" and surviving:
                del surviving[-1], states[-1]
            continue
        if state.actor == CHANCE:
            dice = tuple(sorted(data.draw(st.permutations(range(1, 7)))[: 3 - len(state.kept)]))
            word, state = " ".join(map(str, dice)), engine.resolve(state, dice)[0]
        else:
            word = data.draw(st.sampled_from("sr")) if len(typed) < 25 else "s"
            state = engine.apply(state, state.hand.free if word == "r" else ())[0]
        if state.actor in bots:
            state = engine.apply(state, bots[1].choose(state))[0]
        typed.append(word), surviving.append(word), states.append(state)
    command = "play --players ana,bot:cautious --target 25 --rolls ask"
    with new_home():
        in_sittings(command, typed)
        run(command, typed=lines(surviving))
        undone, plain = map(timeless, logged())
    assert undone == plain


def test_the_last_roll_can_be_undone_and_a_script_loses_no_line():
    command = "play --players bot:cautious --turns 1 --rolls ask"
    run(command, typed="6 6 6\nundo\n6 6 5\n")
    run(f"{command} --games 2", typed="1 2 3\n1 2 4\n")
    assert [game["players"][0]["score"] for game in logged()] == [17, 6, 7]


def test_a_game_with_an_undo_or_a_head_start_sets_no_high_score():
    played = run("play --players ana --turns 1 --seed 1", typed="r\nundo\ns\n")
    started = run("play --players ana --turns 1 --seed 1 --head-start ana=90", typed="s\n")
    assert "record" not in played.out + started.out
    assert [game["v"] for game in logged()] == [1, 2]
    board = run("stats --format json").json
    assert (board["games"], board["high_scores"]) == (2, [])
    assert run("stats").code == 0


def test_a_head_start_follows_its_player_and_even_ones_their_seats():
    command = "play --players ana,kit --auto --games 2 --format jsonl --head-start"
    for wish, starts in (("Kit=15", [[0, 15], [15, 0]]), ("even", [[0, 6], [0, 6]])):
        games = run(f"{command} {wish}").lines
        assert [[seat["head_start"] for seat in game["players"]] for game in games] == starts
    chance = api.review(games[0])["players"][0]["start_chance"]
    assert chance == pytest.approx(0.500442138)
    assert "Head start: ana starts on 6" in run("replay").out


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["--turns 2", "--turns 2 --bonus tuple_out,penalty=all"])
@pytest.mark.parametrize("players", ["ana", "ana,bot:optimal", "ana,bot:optimal,bo"])
def test_hints_and_reviews_know_a_head_start_that_no_turn_could_give(rules, players):
    run(f"play --players {players} {rules} --head-start ana=30 --seed 2", typed="s\nq\n")
    hinted = run("play --resume", typed="h\n" + "s\n" * 9)
    review = run("replay --review --format json").json
    own = review["players"][0]
    assert (hinted.code, review["exact"]) == (0, True)
    if "," in players:
        assert 0.8 < own["start_chance"] < 1
        assert own["start_chance"] + own["luck"] - own["errors"] + own["others"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--head-start anna=5", 'Did you mean "ana"?'),
        ("--head-start ana=50", "under the target"),
        ("--head-start ana=-1", "as in kit=15"),
        ("--head-start 5", "as in kit=15"),
        ("--head-start ana=48 --exact-finish", "no turns could fill"),
        ("--head-start ana=1 --head-start ana=2", "twice"),
        ("--best-of 4", "odd number"),
        ("--best-of 3 --games 3", "Drop one"),
    ],
)
def test_what_makes_no_evening_is_refused(flags, words):
    ran = run(f"play --players ana,bo {flags}")
    assert (ran.code, words in ran.err, saves()) == (2, True, [])


@pytest.mark.slow
def test_a_shuffle_comes_from_the_seed():
    def order(seed):
        (game,) = run(f"play --players a,b,c --auto --shuffle --seed {seed} --format jsonl").lines
        return "".join(seat["name"] for seat in game["players"])

    orders = [order(seed) for seed in range(30)]
    assert (len(set(orders)), order(7)) == (6, orders[7])


SERIES = "play --players ana,bo --target 15 --seed 4 --best-of 5"


def test_a_series_ends_when_it_is_won_and_keeps_its_tally():
    ran = run(SERIES, typed="s\n" * 99)
    wins = Counter(game["winners"][0] for game in logged())
    (winner, most), *_ = wins.most_common()
    assert (most, logged()[-1]["winners"], saves()) == (3, [winner], [])
    assert len({json.dumps(game["match"]) for game in logged()}) == 1
    assert logged()[0]["match"]["best_of"] == 5
    loser = "bo" if winner == "ana" else "ana"
    assert f"Game 2. Wins so far: {logged()[0]['winners'][0]} 1, " in ran.out
    tally = f"Wins in {len(logged())} games: {winner} 3, {loser} {len(logged()) - 3}."
    assert ran.out.endswith(f"{winner} wins the series!\n{tally}\n")
    assert "Game 3. " in run("play --players a,b --target 15 --games 3", typed="s\n" * 99).out
    bots = run(f"{SERIES} --auto --format jsonl")
    assert (3 <= len(bots.lines) <= 5, bots.err) == (True, "")


class Killed(BaseException):
    pass


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [SERIES, "play --players ana,bo --target 9 --games 3 --rolls " + "1,2,4,3,5,6," * 9]
)
def test_a_series_killed_at_any_moment_loses_and_doubles_no_game(command, monkeypatch):
    def games():
        return [{**timeless(game), "match": "match" in game} for game in logged()]

    fuse = [0]

    def fused(act):
        def call(*arguments):
            fuse[0] -= 1
            if fuse[0] == 0:
                raise Killed
            return act(*arguments)

        return call

    for owner, name in ((Save, "write"), (Save, "remove"), (Log, "append_once")):
        monkeypatch.setattr(owner, name, fused(getattr(owner, name)))
    run(command, typed="s\n" * 99)
    expected, moments = games(), -fuse[0]
    for moment in range(2, moments + 1):
        with new_home():
            fuse[0] = moment
            with pytest.raises(Killed):
                run(command, typed="s\n" * 99)
            while saves():  # the oldest first, as the likeliest to double a game
                oldest = min(saves(), key=lambda path: json.loads(path.read_text())["number"])
                assert run(f"play --resume-id {oldest.stem}", typed="s\n" * 99).code == 0
            assert games() == expected


def test_whoever_leaves_is_played_by_a_bot_for_the_rest_of_the_sitting():
    run(SERIES, typed="s\nleave\nleave nobody\nleave\n")
    assert {seat["agent"] for game in logged() for seat in game["players"]} == {"bot:greedy"}
    assert (len(logged()) >= 3, saves()) == (True, [])
    assert run("stats --humans --format json").json["games"] == 0
    assert json.loads((home() / "last-table.json").read_text())["players"]


@pytest.mark.slow
def test_the_easy_bot_wins_between_a_quarter_and_a_third_against_perfect_play():
    low, high = api.simulate(["bot:easy", "bot:optimal"], games=3000, seed=1)["players"][0][
        "interval"
    ]
    assert 0.25 < low < high < 0.33


def test_undo_brings_back_whoever_has_just_left():
    run("play --players ana,bo --seed 1", typed="s\nleave\nundo\n" + "s\n" * 30)
    run("play --players ana,bo --seed 1", typed="s\nleave ana\nundo\n" + "s\n" * 30)
    run("play --players ana,bo --seed 1", typed="s\n" * 30)
    played_on, at_once, plain = map(timeless, logged())
    assert (played_on.pop("undos"), played_on, at_once) == (1, plain, plain)


@pytest.mark.parametrize("is_released_save", [False, True])
def test_whoever_left_a_series_has_their_seat_again_after_a_resume(is_released_save):
    run(SERIES, typed="s\nleave\nq\n")
    resume = "play --resume"
    if is_released_save:
        keys = json.loads(saves()[0].read_text())
        keys.pop("away", None)
        saves()[0].write_text(json.dumps(keys))
        resume += " --players ana,bo"
    assert "bo is back" in run(resume, typed="s\n" * 99).out
    agents = [
        seat["agent"] for game in logged() for seat in game["players"] if seat["name"] == "bo"
    ]
    assert (agents[0], set(agents[1:])) == ("bot:greedy", {"human"})
    assert sorted(json.loads((home() / "last-table.json").read_text())["players"]) == ["ana", "bo"]

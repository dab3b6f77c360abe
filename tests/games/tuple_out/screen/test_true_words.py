"""Whatever the rules, every screen shows a whole game, and the engine bears out what it says."""

import io
import re
from dataclasses import replace

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.setups import stage_on
from tests.games.tuple_out.strategies import rule_sets
from tests.games.tuple_out.test_endings import SMALL, played
from tuple_out_cli.core.match import NOBODY
from tuple_out_cli.core.players import read_players
from tuple_out_cli.games.tuple_out import commentary
from tuple_out_cli.games.tuple_out.bonuses import Ending
from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
from tuple_out_cli.games.tuple_out.coaching.reasons import Reasons
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.page import PAGE
from tuple_out_cli.games.tuple_out.rules import STOP
from tuple_out_cli.games.tuple_out.screen import SCREENS
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.share.page import macros_of
from tuple_out_cli.ui.terminal import Terminal

NAMES = ["ana", "bo", "kit", "lu"]
AS_IF_POINTS_WERE_GOOD = r"gone!|lose it all|to go\b|on offer|bigger turn|try for more|it gains"
games = given(rule_sets(**SMALL), st.integers(1, 4), st.integers(0, 99))


def after_stopping(engine, state, points=None):
    """Give the state that stopping leads to, as if the dice were worth so many plain points."""
    if points is not None:
        hand = msgspec.structs.replace(state.hand, ending=Ending(points))
        state = msgspec.structs.replace(state, hand=hand)
    return engine.apply(state, STOP)[0]


def winners_at_best(engine, state):
    """Play the game out with turns as poor as can be, which is the best hope of who has played."""
    worst = 1000 if engine.rules.lowest_wins else 0
    while state.actor != NOBODY:
        state = after_stopping(engine, state, worst)
    return state.winners


def check_fate(words, state, after, engine):
    if re.search(r"Stopping wins the game", words):
        assert after.winners == (state.seat,)
    if re.search(r"ties the game|only ties|sure of a tie", words):
        assert state.seat in after.winners
        assert len(after.winners) > 1
    if re.search(r"you play off|(earns|sure of) a play-off", words):
        assert state.seat in after.play_off.seats
        assert after.play_off.points == ()
    if "loses the game" in words:
        assert state.seat not in winners_at_best(engine, after)


def check_need(words, state, engine):
    found = re.search(r"need (?:exactly )?(\d+)( or fewer)? to (win|lead|tie)", words)
    if not found:
        return
    points = int(found[1])
    enough = after_stopping(engine, state, points)
    if found[3] == "win":
        assert enough.winners == (state.seat,)
        one_worse = points + 1 if found[2] else points - 1
        assert after_stopping(engine, state, one_worse).winners != (state.seat,)
    elif state.play_off is None:
        own = enough.scores[state.seat]
        rivals = [score for seat, score in enumerate(enough.scores) if seat != state.seat]
        if found[3] == "tie":
            assert own in rivals
        elif not found[2]:
            assert own > max(rivals)
            assert enough.actor != NOBODY


@pytest.mark.slow
@settings(max_examples=settings().max_examples * 3)
@games
def test_the_engine_bears_out_what_is_said_beside_the_dice_and_by_the_coach(rules, players, seed):
    match, steps, _ = played(rules, ["bot:random"] * players, seed)
    advisor = advisor_for(rules, players)
    for state in [step.before for step in steps if step.move is not None][-12:]:
        after = after_stopping(match.engine, state)
        notes = [note.words for note in commentary.choice_notes(state, state.hand, rules)]
        if players > 1:
            assert ("Stopping wins the game!" in notes) == (after.winners == (state.seat,))
        sentences = [*notes, commentary.stake_note(state, rules)]
        if mark := re.search(r"Play-off: beat (\d+)", sentences[-1]):
            best = min if rules.lowest_wins else max
            assert int(mark[1]) == best(state.play_off.points)
        reasons = Reasons(advisor, state.position, state.hand, NAMES[:players])
        for other in advisor.choices(state.position, state.hand)[1:]:
            sentences.append(reasons.why(other))
        for words in sentences:
            assert "no words" not in words
            assert not (rules.lowest_wins and re.search(AS_IF_POINTS_WERE_GOOD, words))
            check_fate(words, state, after, match.engine)
            check_need(words, state, match.engine)


@pytest.mark.slow
@games
def test_every_screen_shows_a_whole_game_and_says_what_decided_it(rules, players, seed):
    _, steps, line = played(rules, [f"{name}=bot:random" for name in NAMES[:players]], seed)
    header = msgspec.json.decode(line, type=RecordHeader)
    people = read_players(NAMES[:players])
    review = GAME.review(rules, steps, NAMES[:players])
    shown = []
    for plain in (True, False):
        terminal = Terminal(io.StringIO(), plain=plain)
        stage = replace(stage_on(terminal, GAME, rules, people, viewer=0), coach=plain)
        screen = SCREENS.open(stage)
        for step in steps:
            screen.show(step)
        screen.finish(header, [])
        SCREENS.show_review(stage, review)
        SCREENS.show_short_review(terminal, stage, review, 3)
        shown.append(terminal.stream.getvalue())
    page = PAGE(stage, 0, ask=None)
    html = ""
    for step in steps:
        page.show(step)
        macros = macros_of(GAME.name)
        html += macros.table(page, macros.scores(page, []), [], False, "")
    page.finish(header, [])
    shown.append(html + page.result)

    is_outright = steps[-1].events[-1].hand.wins
    is_played_off = steps[-1].before.play_off is not None
    for words in shown:
        assert ("wins outright" in words) == is_outright
        assert ("Play-off: set the score to beat." in words) == is_played_off
        assert not ((is_outright or is_played_off) and "wins with" in words)
        assert not (rules.lowest_wins and re.search(AS_IF_POINTS_WERE_GOOD, words))

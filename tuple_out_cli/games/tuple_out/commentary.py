"""These are the words beside the dice and the scores, on a terminal and on a page alike."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tuple_out_cli.core.match import NOBODY
from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.rules import (
    Hand,
    Rules,
    ends_with_turn,
    merit,
    rolls_left,
    winning_seats,
)
from tuple_out_cli.games.tuple_out.scoring import score_turn, scores_after
from tuple_out_cli.games.tuple_out.wording import (
    bonus_note,
    stands_alone,
    what_stopping_does,
    why_nothing_counts,
)


class Note(NamedTuple):
    words: str
    tone: Literal["plain", "aside", "rule", "good", "bad", "caution"]


# Words beside the dice


def round_note(state: State, rules: Rules) -> str:
    if rules.turns:
        return f"round {state.round} of {rules.turns}"
    return f"round {state.round}"


def bonus_notes(hand: Hand) -> list[str]:
    """Say what a hand's simple bonuses do, in words that can follow "with"."""
    return [bonus_note(bonus) for bonus in hand.bonuses if not stands_alone(bonus)]


def rule_notes(hand: Hand) -> list[str]:
    """Give a sentence for each named rule or house rule that applies to a hand."""
    return [f"{bonus_note(bonus)}." for bonus in hand.bonuses if stands_alone(bonus)]


def tuple_out_notes(state: State, hand: Hand, name: str, rules: Rules) -> list[Note]:
    """Say what a tuple out has cost. The state is the one from before it was rolled."""
    if hand.points:
        remark = "Lucky you!"
    elif state.hand.points:
        remark = f"{counted(state.hand.points, 'point')} gone!"
    else:
        remark = "On the first roll, too!"
    face = max(hand.dice, key=hand.dice.count)
    alike = spelled(hand.dice.count(face)).title()
    notes = [Note(f"{alike} {face}s. {remark}", "bad")]
    notes += [Note(words, "rule") for words in rule_notes(hand)]
    if hand.bonuses:  # Otherwise it scores 0, as the scoreboard is about to say.
        effect = what_stopping_does(state.own_score, hand, rules)
        notes.append(Note(f"{name} {effect} this turn.", "plain"))
    return notes


def worth_notes(hand: Hand) -> list[Note]:
    """Say which bonuses and house rules have a part in a hand's points."""
    notes = []
    if bonuses := bonus_notes(hand):
        notes.append(Note(f"with {listed(bonuses)}", "good"))
    return notes + [Note(words, "rule") for words in rule_notes(hand)]


def choice_notes(state: State, hand: Hand, rules: Rules) -> list[Note]:
    """Say what helps a person to choose: what stopping would do, and what a re-roll risks."""
    notes = _stopping_notes(state, hand, rules)
    if faces := _dangerous_faces(hand, rules):
        danger = f"Roll {_article(faces[0])} {listed(faces, 'or')} and you lose it all."
        notes.append(Note(danger, "caution"))
    return notes


def _stopping_notes(state: State, hand: Hand, rules: Rules) -> list[Note]:
    scores = scores_after(state.scores, state.seat, hand, rules)
    if len(scores) > 1 and ends_with_turn(scores, state.seat, state.round, rules):
        return _game_ending_notes(state, scores, rules)
    if why := why_nothing_counts(state.own_score, hand, rules):
        return [Note(f"{why.capitalize()}.", "bad")]
    if scores[state.seat] == hand.points:
        return []
    return [Note(f"Stopping makes {scores[state.seat]:,} in all.", "aside")]


def _game_ending_notes(state: State, final_scores: Sequence[int], rules: Rules) -> list[Note]:
    if _leads_alone(final_scores, state.seat, rules):
        return [Note("Stopping wins the game!", "good")]
    if winning_seats(final_scores, rules)[state.seat]:
        notes = [Note("Stopping ties the game!", "bad")]
    else:
        notes = [Note("Stopping loses the game!", "bad")]
    need = _points_to_lead(state.scores, state.seat, rules)
    if need is not None and not rules.exact_finish:
        notes.append(Note(f"You need {need:,} to win.", "aside"))
    return notes


def _dangerous_faces(hand: Hand, rules: Rules) -> list[int]:
    """List the faces of which one more would lose the turn."""
    if rules.tuple_at <= 2:  # Every face would be listed.
        return []
    faces = []
    for face in sorted(set(hand.dice)):
        is_one_short = hand.dice.count(face) == rules.tuple_at - 1
        if is_one_short and not _tuple_out_pays(face, hand, rules):
            faces.append(face)
    return faces


def _tuple_out_pays(face: int, hand: Hand, rules: Rules) -> bool:
    """Say whether a house rule gives points for tupling out on this face."""
    out = (face,) * rules.tuple_at
    return any(bonus.points > 0 and bonus.applies(hand.dice, out) for bonus in rules.bonus)


def stop_offer(state: State, rules: Rules) -> str:
    """Say what stopping would do, in words that follow "stop and"."""
    taken, added = score_turn(state.own_score, state.hand.points, state.hand.penalty, rules)
    if taken:
        return f"lose {taken:,}, then score {added:,}"
    return f"score {added:,}"


def how_turn_ended(hand: Hand, rules: Rules) -> str:
    """Say why a turn ended without a tuple out, in words that follow its player's name."""
    if hand.free:
        return "stops"
    if any(bonus.ends_turn for bonus in hand.bonuses):
        return "must stop"
    if rolls_left(hand, rules) == 0:
        return "has no roll left"
    return "has no free die"


def _article(number: int) -> str:
    if number in (11, 18) or str(number).startswith("8"):
        return "an"
    return "a"


# Words beside the scores


def progress_note(state: State, seat: int, rules: Rules) -> str:
    """Say how far a player is from the end of the game."""
    goes_on = state.actor != NOBODY
    last_seat = len(state.scores) - 1
    if goes_on and last_seat > 0 and ends_with_turn(state.scores, last_seat, state.round, rules):
        return _last_round_note(state, seat, rules)
    parts = []
    if rules.target is not None:
        short = rules.target - state.scores[seat]
        if short <= 0:
            parts.append(f"reached {rules.target:,}")
        elif rules.exact_finish:
            parts.append(f"exactly {short:,} to go")
        else:
            parts.append(f"{short:,} to go")
    if goes_on and rules.turns is not None:
        turns_left = rules.turns - state.round
        if seat >= state.seat:  # This round's turn is still to come.
            turns_left += 1
        parts.append(f"{counted(turns_left, 'turn')} left")
    return ", ".join(parts)


def _last_round_note(state: State, seat: int, rules: Rules) -> str:
    if seat < state.seat:
        return "finished"
    if _leads_alone(state.scores, seat, rules):
        return "in the lead"
    need = _points_to_lead(state.scores, seat, rules)
    if need is None:
        return "not in the lead"
    if rules.exact_finish and rules.target in state.scores:
        return f"needs exactly {need - 1:,} to tie"
    if seat == len(state.scores) - 1:
        return f"needs {need:,} to win"
    return f"needs {need:,} to lead"


def _leads_alone(scores: Sequence[int], seat: int, rules: Rules) -> bool:
    leads = winning_seats(scores, rules)
    return bool(leads[seat]) and sum(leads) == 1


def _points_to_lead(scores: Sequence[int], seat: int, rules: Rules) -> int | None:
    """Give the points that take a seat past its best rival, or None if more points do not help."""
    rivals = [score for other, score in enumerate(scores) if other != seat]
    best = max(rivals, key=lambda score: merit(score, rules))
    if merit(best + 1, rules) <= merit(best, rules):
        return None
    return best + 1 - scores[seat]

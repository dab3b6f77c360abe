"""A game's record lists its turns. They are written here, and read back through the engine."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Annotated

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.games.tuple_out.bonuses import Ending
from tuple_out_cli.games.tuple_out.engine import Engine, Event, Rerolled, Rolled, Step, TurnEnded
from tuple_out_cli.games.tuple_out.flow import (
    After,
    Position,
    starting_on,
    with_play_offs,
)
from tuple_out_cli.games.tuple_out.notation import check_faces, write_move
from tuple_out_cli.games.tuple_out.rules import MAX_POINTS, STOP, Dice, Hand, Move, Rules

_TURNS_REMEMBERED = 50_000

# Writing turns


class Turn(msgspec.Struct, gc=False):
    """This is one turn, just as a record spells it."""

    player: int
    rolls: Annotated[tuple[Dice, ...], msgspec.Meta(min_length=1)]
    rerolled: tuple[Dice, ...]
    points: Annotated[int, msgspec.Meta(ge=0, le=MAX_POINTS)]
    penalty: int | UnsetType = UNSET
    stolen: int | UnsetType = UNSET
    stolen_from: int | UnsetType = UNSET


def history(events: Sequence[Event]) -> Json:
    """Gather a finished game's events into the turns that its record lists, and any play-off's."""
    turns: list[Turn] = []
    keys: Json = {"turns": turns}
    rolls: list[Dice] = []
    rerolled: list[Dice] = []
    for event in events:
        if type(event) is Rolled:  # A batch comes here often, and `isinstance` is slow to say no.
            rolls.append(event.hand.dice)
        elif type(event) is Rerolled:
            rerolled.append(event.dice)
        elif type(event) is TurnEnded:
            turn = Turn(event.position.seat, tuple(rolls), tuple(rerolled), event.after.added)
            if event.tells_penalty:
                turn.penalty = event.after.taken
            if event.after.stolen:
                turn.stolen = event.after.stolen
                turn.stolen_from = event.after.stolen_from
            if event.position.play_off is not None:
                turns = keys.setdefault("play_off", [])
            elif event.after.has_won:
                keys["outright"] = True
            turns.append(turn)
            rolls = []
            rerolled = []
    return keys


# Reading turns

Decisions = list[tuple[Hand, Move]]  # Each is a roll that offered a choice, and the move made.


class Rolls(msgspec.Struct, gc=False):
    """These are one turn's rolls, each of them judged, and the moves between them."""

    throws: list[Dice] = []  # Each throw is a roll's dice without those that were kept.
    hands: list[Hand] = []
    decisions: Decisions = []


class PlayedTurn(msgspec.Struct, gc=False):
    position: Position
    rolls: Rolls
    after: After


class _Claim(msgspec.Struct, gc=False):
    """This is what a record says of a turn, to be held against what `after_turn` makes of it."""

    seat: int
    ending: Ending
    changes: tuple[int, ...]


class _RecordedPlayer(msgspec.Struct, gc=False):
    head_start: int = 0


class _RecordedGame(msgspec.Struct, gc=False):
    turns: list[msgspec.Raw]
    players: list[_RecordedPlayer]
    play_off: list[msgspec.Raw] = []


_read_game = msgspec.json.Decoder(_RecordedGame).decode
_read_turn = msgspec.json.Decoder(Turn).decode


def turns_from_record(line: bytes, rules: Rules) -> list[PlayedTurn]:
    """Read a record's turns, or raise `ValueError` if they could not have happened."""
    game = _read_game(line)
    position = starting_on([player.head_start for player in game.players])
    is_over = False
    played: list[PlayedTurn] = []
    for texts, are_play_off in ((game.turns, False), (game.play_off, True)):
        for text in texts:
            play_off = position.play_off
            claim, rolls = _turn_played_again(bytes(text), play_off.rules if play_off else rules)
            if is_over or are_play_off != (play_off is not None) or claim.seat != position.seat:
                raise ValueError("A turn is out of order")
            after, _ = with_play_offs(position, claim.ending, rules)
            if claim.changes != (after.added, after.taken, after.stolen, after.stolen_from):
                raise ValueError("A turn's points disagree with its dice")
            played.append(PlayedTurn(position, rolls, after))
            position = after.position
            is_over = after.is_over
    return played


@lru_cache(_TURNS_REMEMBERED)
def _turn_played_again(text: bytes, rules: Rules) -> tuple[_Claim, Rolls]:
    """Have the engine judge a turn's rolls. That is remembered, for the same turns come often."""
    turn = _read_turn(text)
    engine = _engine_for(rules)
    rolls = Rolls()
    if len(turn.rerolled) != len(turn.rolls) - 1 or not all(turn.rerolled):
        raise ValueError("A turn's rolls and re-rolls do not match")
    kept: Dice = ()
    try:
        for earlier, (dice, move) in enumerate(zip_longest(turn.rolls, turn.rerolled)):
            thrown = _thrown(kept, dice, rules)
            hand = engine.hand_after(kept, thrown, earlier)
            rolls.throws.append(thrown)
            rolls.hands.append(hand)
            if hand.free:
                rolls.decisions.append((hand, move or STOP))
            elif move:
                raise ValueError("A turn goes on after a roll that ends it")
            if move:
                kept = engine.kept_after(hand.dice, move)
    except MoveError as error:
        raise ValueError(f"A turn breaks the rules. {error}") from error
    changes = (turn.points, turn.penalty or 0, turn.stolen or 0, turn.stolen_from or 0)
    return _Claim(turn.player, hand.ending, changes), rolls


@lru_cache(16)
def _engine_for(rules: Rules) -> Engine:
    return Engine(rules, starts=[0])


@lru_cache(_TURNS_REMEMBERED)
def _thrown(kept: Dice, dice: Dice, rules: Rules) -> Dice:
    """Give what was thrown to turn the kept dice into these."""
    thrown = tuple(sorted((Counter(dice) - Counter(kept)).elements()))
    if len(dice) != rules.dice or len(kept) + len(thrown) != rules.dice:
        raise ValueError("A roll does not follow from the one before it")
    check_faces(thrown, rules)
    return thrown


def turns_from_events(events: Iterable[Event]) -> list[tuple[Position, Decisions]]:
    """Give a game's turns from its events. A turn that was broken off has only its moves made."""
    turns: list[tuple[Position, Decisions]] = []
    decisions: Decisions = []
    for event in events:
        if isinstance(event, Rolled):
            hand = event.hand
            if not decisions:
                turns.append((event.position, decisions))
        elif isinstance(event, Rerolled):
            decisions.append((hand, event.dice))
        else:
            if hand.free:
                decisions.append((hand, STOP))
            decisions = []
    return turns


def scored_turns(steps: Iterable[Step]) -> list[TurnEnded]:
    """List how each turn of a game ended, but for those of a play-off."""
    last_events = [step.events[-1] for step in steps if step.before.play_off is None]
    return [event for event in last_events if isinstance(event, TurnEnded)]


def retrace(line: bytes, rules: Rules) -> tuple[list[Dice], list[str]]:
    """Give the dice thrown and the moves made in a recorded game, each in order."""
    throws: list[Dice] = []
    moves = []
    for turn in turns_from_record(line, rules):
        throws += turn.rolls.throws
        for _, move in turn.rolls.decisions:
            moves.append(write_move(move))
    return throws, moves

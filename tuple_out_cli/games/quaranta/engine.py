"""The game as pure steps: a state and a shuffle or a move give the next state and its events."""

from typing import Any, Literal, TypeVar

import msgspec
from msgspec.structs import replace

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.match import CHANCE, NOBODY, GameEngine, GameStep, Outcome, ranked
from tuple_out_cli.games.quaranta.contracts import ALL_DOWN
from tuple_out_cli.games.quaranta.deals import Deal
from tuple_out_cli.games.quaranta.melds import Meld, cards_in, grown
from tuple_out_cli.games.quaranta.moves import Add, Discard, Lay, Move, Swap, TablePlay, Word
from tuple_out_cli.games.quaranta.pack import JOKER, MOST_POINTS, Cards, hand_points, without
from tuple_out_cli.games.quaranta.referee import check
from tuple_out_cli.games.quaranta.rules import RACE_HANDS, TOO_MANY_TO_BUY, TURNS_EACH, Rules, merit
from tuple_out_cli.games.quaranta.state import (
    HandResult,
    Phase,
    State,
    Thrown,
    View,
    totals,
    view_of,
)

Item = TypeVar("Item")
Ending = Literal["out", "stock", "turns"]


class Dealt(msgspec.Struct, frozen=True):
    deal: Deal
    dealer: int


class Reshuffled(msgspec.Struct, frozen=True):
    stock: Cards


class Moved(msgspec.Struct, frozen=True):
    seat: int
    move: Move


class Penalized(msgspec.Struct, frozen=True):
    """A buyer takes stock cards, which only they see."""

    seat: int
    cards: Cards


class HandEnded(msgspec.Struct, frozen=True):
    result: HandResult
    ending: Ending


Event = Dealt | Reshuffled | Moved | Penalized | HandEnded
Stepped = tuple[State, tuple[Event, ...]]


Fallen = Deal | Cards
Step = GameStep[State, Move, Event]


class Engine(GameEngine[State, View, Move, Fallen, Event]):
    def __init__(self, rules: Rules, players: int) -> None:
        self.rules = rules
        self.players = players

    def start(self) -> State:
        return State(CHANCE, Phase.DEAL, (self.rules.first_hand,) * self.players)

    def resolve(self, state: State, fallen: Fallen) -> Stepped:
        if state.phase is Phase.DEAL:
            if not (isinstance(fallen, Deal) and fallen.is_whole(self.players)):
                raise TupleOutError("A deal is not the 108 cards, with 13 for each player.")
            return self._deal(state, fallen)
        if isinstance(fallen, Deal) or sorted(fallen) != sorted(state.discards[:-1]):
            raise TupleOutError("A reshuffle is not made of the discards.")
        state = replace(
            state,
            stock=fallen,
            discards=state.discards[-1:],
            thrown=tuple(each for each in state.thrown if each.taker is None)[-1:],
            reshuffles=state.reshuffles + 1,
        )
        after, events = self._collect_debt(state) if state.debt else self._start_turn(state)
        return after, (Reshuffled(fallen), *events)

    def view(self, state: State, seat: int) -> View:
        return view_of(state, seat, self.rules)

    def seen(self, step: Step, viewer: int) -> Any:
        return step

    def legal_moves(self, state: State) -> list[Move]:
        """Less those that others add up to, such as laying two melds at once."""
        # The search builds tables as it loads, which `variants` and `stats` should not pay for.
        from tuple_out_cli.games.quaranta.legal_moves import simple_moves

        moves = simple_moves(self.view(state, state.actor))
        return moves if state.earlier is None else [*moves, Word.UNDO]

    def apply(self, state: State, move: Move) -> Stepped:
        check(move, self.view(state, state.actor))
        after, events = self._make(state, move)
        return after, (Moved(state.actor, move), *events)

    def outcome(self, state: State) -> Outcome:
        scores = totals(state.sheet, self.players)
        # In a race, one contract further outweighs any number of points.
        lead = MOST_POINTS * RACE_HANDS + 1 if self.rules.race else 0
        places = [score - lead * at for score, at in zip(scores, state.contracts, strict=True)]
        return Outcome(scores, ranked(places, merit).results)

    def _deal(self, state: State, deal: Deal) -> Stepped:
        first = len(state.sheet) % self.players
        dealt = State(
            first,
            Phase.DRAW,
            state.contracts,
            state.sheet,
            deal.hands,
            fresh=((),) * self.players,
            opened=(False,) * self.players,
            stock=deal.stock,
            discards=(deal.upcard,),
            thrown=(Thrown(deal.upcard, None),),
            turn=first,
        )
        return dealt, (Dealt(deal, (first - 1) % self.players),)

    def _make(self, state: State, move: Move) -> Stepped:
        seat = state.actor
        match move:
            case Word.DRAW:
                return self._offer(_gain(state, seat, from_stock=1), after_seat=seat), ()
            case Word.PASS:
                return self._offer(state, after_seat=seat), ()
            case Word.TAKE:
                return replace(_gain(state, seat), phase=Phase.PLAY, taken=state.discards[-1]), ()
            case Word.BUY:
                bought = _gain(state, seat)
                return self._collect_debt(replace(bought, debt=(seat, self.rules.buy_penalty)))
            case Word.UNDO:
                return state.earlier or state, ()
            case Discard(card):
                pile, thrown = (*state.discards, card), (*state.thrown, Thrown(card, seat))
                return self._end_turn(replace(_lose(state, (card,)), discards=pile, thrown=thrown))
            case _:
                return _play(state, move, self.rules), ()

    def _offer(self, state: State, after_seat: int) -> State:
        """Ask the next who may buy the top discard. After the last, the turn goes on."""
        thrower = (state.turn - 1) % self.players
        for_sale = state.turns > 0 and state.discards[-1] != JOKER
        seat = after_seat
        while for_sale and (seat := (seat + 1) % self.players) != thrower:
            if len(state.hands[seat]) < TOO_MANY_TO_BUY:
                return replace(state, actor=seat, phase=Phase.BUY)
        return replace(state, actor=state.turn, phase=Phase.PLAY)

    def _collect_debt(self, state: State) -> Stepped:
        buyer, owed = state.debt or (state.turn, 0)
        cards = state.stock[:owed]
        events: tuple[Event, ...] = ()
        if cards:
            state, events = _gain(state, buyer, len(cards)), (Penalized(buyer, cards),)
        if len(cards) == owed:
            return replace(state, actor=state.turn, phase=Phase.PLAY, debt=None), events
        after, more = self._refill(replace(state, debt=(buyer, owed - len(cards))))
        return after, events + more

    def _end_turn(self, state: State) -> Stepped:
        seat = state.turn
        state = replace(
            state,
            fresh=_with(state.fresh, seat, ()),
            turns=state.turns + 1,
            taken=None,
            just_opened=False,
            earlier=None,
        )
        if not state.hands[seat]:
            return self._end_hand(state, "out")
        if state.turns == TURNS_EACH * self.players:
            return self._end_hand(state, "turns")
        return self._start_turn(replace(state, turn=(seat + 1) % self.players))

    def _start_turn(self, state: State) -> Stepped:
        if not state.stock:
            return self._refill(state)
        return replace(state, actor=state.turn, phase=Phase.DRAW), ()

    def _refill(self, state: State) -> Stepped:
        if len(state.discards) < 2:
            return self._end_hand(state, "stock")
        return replace(state, actor=CHANCE, phase=Phase.RESHUFFLE), ()

    def _end_hand(self, state: State, ending: Ending) -> Stepped:
        """Score the hand. Its cards stay where they are until the next deal, for all to see."""
        points = tuple(map(hand_points, state.hands))
        out = state.turn if ending == "out" else None
        result = HandResult(state.contracts, points, state.opened, out)
        contracts = tuple(
            number + 1 if opened or not self.rules.race else number
            for number, opened in zip(state.contracts, state.opened, strict=True)
        )
        sheet = (*state.sheet, result)
        is_over = len(sheet) == self.rules.hands or max(contracts) > ALL_DOWN.number
        actor, phase = (NOBODY, Phase.OVER) if is_over else (CHANCE, Phase.DEAL)
        after = replace(
            state, actor=actor, phase=phase, contracts=contracts, sheet=sheet, debt=None
        )
        return after, (HandEnded(result, ending),)


def _play(state: State, move: TablePlay, rules: Rules) -> State:
    seat, table = state.turn, state.table
    match move:
        case Lay(melds):
            after = replace(_lose(state, cards_in(melds)), table=table + melds)
        case Add(face, number, as_joker):
            meld = grown(table[number - 1], face, as_joker)
            after = replace(_lose(state, (move.card,)), table=_with(table, number - 1, meld))
        case Swap(card, number):
            meld = Meld(table[number - 1].faces)
            after = _receive(_lose(state, (card,)), seat, (JOKER,))
            known = (*after.known, (seat, JOKER))
            after = replace(after, table=_with(table, number - 1, meld), known=known)
    opened = _with(state.opened, seat, True)
    must_stop = not (state.opened[seat] or rules.play_on_opening)
    return replace(after, opened=opened, just_opened=must_stop, earlier=state)


def _gain(state: State, seat: int, from_stock: int = 0) -> State:
    """Give a player cards from the stock or else the top discard."""
    if from_stock:
        cards = state.stock[:from_stock]
        return _receive(replace(state, stock=state.stock[from_stock:]), seat, cards)
    top = state.discards[-1]
    thrown = (*state.thrown[:-1], *(replace(last, taker=seat) for last in state.thrown[-1:]))
    known = (*state.known, (seat, top))
    state = replace(state, discards=state.discards[:-1], thrown=thrown, known=known)
    return _receive(state, seat, (top,))


def _receive(state: State, seat: int, cards: Cards) -> State:
    return replace(
        state,
        hands=_with(state.hands, seat, state.hands[seat] + cards),
        fresh=_with(state.fresh, seat, state.fresh[seat] + cards),
    )


def _lose(state: State, cards: Cards) -> State:
    seat = state.turn
    fresh, known = list(state.fresh[seat]), list(state.known)
    for card in cards:
        if card in fresh:
            fresh.remove(card)
        if (seat, card) in known:  # even if its twin stays, which the others cannot tell
            known.remove((seat, card))
    return replace(
        state,
        hands=_with(state.hands, seat, without(state.hands[seat], cards)),
        fresh=_with(state.fresh, seat, tuple(fresh)),
        known=tuple(known),
    )


def _with(items: tuple[Item, ...], place: int, item: Item) -> tuple[Item, ...]:
    return (*items[:place], item, *items[place + 1 :])

"""The engine turns a state and a shuffle or a move into the next state and its events.

It also decides what each viewer may see of them.
"""

from typing import TypeVar

from msgspec.structs import replace

from tuple_out_cli.core.cards import Card
from tuple_out_cli.core.chance import Purpose, Stream, game_key, splitmix
from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.match import (
    CHANCE,
    HINDSIGHT,
    NOBODY,
    Chance,
    GameEngine,
    GameStep,
    Outcome,
    ranked,
)
from tuple_out_cli.games.quaranta.cards import (
    JOKER,
    PACK,
    Cards,
    Meld,
    by_suit,
    cards_in,
    extended,
    without,
)
from tuple_out_cli.games.quaranta.referee import check_move
from tuple_out_cli.games.quaranta.rules import (
    ALL_DOWN,
    CARDS_DEALT,
    MOST_POINTS,
    RACE_HANDS,
    TOO_MANY_TO_BUY,
    TURNS_EACH,
    Rules,
    merit,
    points_left_in,
)
from tuple_out_cli.games.quaranta.state import (
    BETWEEN_HANDS,
    FACE_DOWN,
    Add,
    Deal,
    Dealt,
    Debt,
    Discard,
    Ending,
    Event,
    Fallen,
    HandEnded,
    HandResult,
    Lay,
    Move,
    Moved,
    PastDiscard,
    Penalized,
    Phase,
    Reshuffled,
    State,
    Swap,
    TablePlay,
    View,
    Word,
    totals,
)

Item = TypeVar("Item")
StateAndEvents = tuple[State, tuple[Event, ...]]

# In a race, being one contract further outweighs any number of points.
_WORTH_OF_A_CONTRACT = MOST_POINTS * RACE_HANDS + 1


class Engine(GameEngine[State, View, Move, Fallen, Event]):
    """The rules of play, for a table of one size."""

    def __init__(self, rules: Rules, seat_count: int) -> None:
        self.rules = rules
        self.seat_count = seat_count

    def start(self) -> State:
        return State(CHANCE, Phase.DEAL, (self.rules.first_hand,) * self.seat_count)

    def outcome(self, state: State) -> Outcome:
        scores = totals(state.sheet, self.seat_count)
        standings = list(scores)
        if self.rules.race:
            for seat, contract_number in enumerate(state.contracts):
                standings[seat] -= _WORTH_OF_A_CONTRACT * contract_number
        return Outcome(scores, ranked(standings, merit).results)

    # What each viewer may see

    def view(self, state: State, viewer: int) -> View:
        hand: Cards = ()
        new_cards: Cards = ()
        if viewer >= 0 and state.hands:  # There are no hands before the first deal.
            hand = state.hands[viewer]
            new_cards = state.new_cards[viewer]
        face_up_hands: tuple[Cards, ...] = ()
        if viewer == HINDSIGHT or state.phase in BETWEEN_HANDS:
            face_up_hands = state.hands
        return View(
            seat=viewer,
            hand=hand,
            new_cards=new_cards,
            can_undo=viewer == state.turn and state.before_play is not None,
            face_up_hands=face_up_hands,
            rules=self.rules,
            actor=state.actor,
            phase=state.phase,
            contracts=state.contracts,
            sheet=state.sheet,
            hand_sizes=tuple(map(len, state.hands)),
            opened=state.opened,
            table=state.table,
            stock_size=len(state.stock),
            discards=state.discards,
            turn=state.turn,
            turns=state.turns,
            taken=state.taken,
            just_opened=state.just_opened,
            past_discards=state.past_discards,
            known_cards=state.known_cards,
        )

    def seen_events(self, step: GameStep[State, Move, Event], viewer: int) -> list[Event]:
        if viewer == HINDSIGHT:
            return list(step.events)
        return [_with_secrets_face_down(event, viewer) for event in step.events]

    # Chance

    def resolve(self, state: State, fallen: Fallen) -> StateAndEvents:
        if state.phase is Phase.DEAL:
            if not (isinstance(fallen, Deal) and self._is_whole_pack(fallen)):
                raise TupleOutError("A deal is not the 108 cards, with 13 for each player.")
            return self._start_hand(state, fallen)
        if isinstance(fallen, Deal) or sorted(fallen) != sorted(state.discards[:-1]):
            raise TupleOutError("A reshuffle is not made of the discards.")
        return self._reshuffle(state, fallen)

    def _is_whole_pack(self, deal: Deal) -> bool:
        cards = [deal.upcard, *deal.stock]
        for hand in deal.hands:
            cards += hand
        sizes = [len(hand) for hand in deal.hands]
        return sizes == [CARDS_DEALT] * self.seat_count and sorted(cards) == sorted(PACK)

    def _start_hand(self, state: State, deal: Deal) -> StateAndEvents:
        first = len(state.sheet) % self.seat_count
        dealer = (first - 1) % self.seat_count
        after = State(
            actor=first,
            phase=Phase.DRAW,
            contracts=state.contracts,
            sheet=state.sheet,
            hands=deal.hands,
            new_cards=((),) * self.seat_count,
            opened=(False,) * self.seat_count,
            stock=deal.stock,
            discards=(deal.upcard,),
            turn=first,
            past_discards=(PastDiscard(deal.upcard, None),),
        )
        return after, (Dealt(deal, dealer),)

    def _reshuffle(self, state: State, stock: Cards) -> StateAndEvents:
        in_pile = tuple(past for past in state.past_discards if past.taker is None)
        state = replace(
            state,
            stock=stock,
            discards=state.discards[-1:],
            past_discards=in_pile[-1:],
            reshuffles=state.reshuffles + 1,
        )
        if state.debt is None:
            after, events = self._start_turn(state)
        else:
            after, events = self._collect_debt(state, state.debt)
        return after, (Reshuffled(stock), *events)

    # Moves

    def legal_moves(self, state: State) -> list[Move]:
        """List the simple moves. A compound one, such as laying two melds, is left out."""
        # The search builds tables as it loads, which `variants` and `stats` should not pay for.
        from tuple_out_cli.games.quaranta.search import simple_moves

        moves = simple_moves(self.view(state, state.actor))
        if state.before_play is not None:
            moves.append(Word.UNDO)
        return moves

    def apply(self, state: State, move: Move) -> StateAndEvents:
        check_move(move, self.view(state, state.actor))
        after, events = self._make_move(state, move)
        moved = Moved(state.actor, move, _card_gained(state, move))
        return after, (moved, *events)

    def _make_move(self, state: State, move: Move) -> StateAndEvents:
        seat = state.actor
        match move:
            case Word.DRAW:
                state = _take_from_stock(state, seat, 1)
                return self._offer_top_discard(state, after_seat=seat), ()
            case Word.PASS:
                return self._offer_top_discard(state, after_seat=seat), ()
            case Word.TAKE:
                top = state.discards[-1]
                state = _take_top_discard(state, seat)
                return replace(state, phase=Phase.PLAY, taken=top), ()
            case Word.BUY:
                state = _take_top_discard(state, seat)
                return self._collect_debt(state, Debt(seat, self.rules.buy_penalty))
            case Word.UNDO:
                assert state.before_play is not None  # The referee has checked this.
                return state.before_play, ()
            case Discard(card):
                return self._end_turn(_discard(state, card))
            case _:
                return self._play_on_table(state, move), ()

    def _offer_top_discard(self, state: State, after_seat: int) -> State:
        """Ask the next player who may buy the top discard. After the last, the turn goes on."""
        is_for_sale = state.turns > 0 and state.discards[-1] != JOKER
        discarder = (state.turn - 1) % self.seat_count
        seat = (after_seat + 1) % self.seat_count
        while is_for_sale and seat != discarder:
            if len(state.hands[seat]) < TOO_MANY_TO_BUY:
                return replace(state, actor=seat, phase=Phase.BUY)
            seat = (seat + 1) % self.seat_count
        return replace(state, actor=state.turn, phase=Phase.PLAY)

    def _collect_debt(self, state: State, debt: Debt) -> StateAndEvents:
        """Give a buyer their penalty cards. Any that the stock lacks wait for a reshuffle."""
        cards = state.stock[: debt.owed]
        events: tuple[Event, ...] = ()
        if cards:
            state = _take_from_stock(state, debt.buyer, len(cards))
            events = (Penalized(debt.buyer, cards),)
        if len(cards) == debt.owed:
            return replace(state, actor=state.turn, phase=Phase.PLAY, debt=None), events
        state = replace(state, debt=Debt(debt.buyer, debt.owed - len(cards)))
        after, later_events = self._refill_stock(state)
        return after, events + later_events

    def _play_on_table(self, state: State, move: TablePlay) -> State:
        seat = state.turn
        table = list(state.table)
        match move:
            case Lay(melds):
                after = _remove_from_hand(state, cards_in(melds))
                table += melds
            case Add(face, number, as_joker):
                after = _remove_from_hand(state, (move.card,))
                table[number - 1] = extended(table[number - 1], face, as_joker)
            case Swap(card, number):
                after = _remove_from_hand(state, (card,))
                after = _put_in_hand_openly(after, seat, JOKER)
                table[number - 1] = Meld(table[number - 1].faces)
        return replace(
            after,
            table=tuple(table),
            opened=_with_item(state.opened, seat, True),
            just_opened=not (state.opened[seat] or self.rules.play_on_opening),
            before_play=state,
        )

    # From turn to turn, and from hand to hand

    def _end_turn(self, state: State) -> StateAndEvents:
        seat = state.turn
        state = replace(
            state,
            new_cards=_with_item(state.new_cards, seat, ()),
            turns=state.turns + 1,
            taken=None,
            just_opened=False,
            before_play=None,
        )
        if not state.hands[seat]:
            return self._end_hand(state, "out")
        if state.turns == TURNS_EACH * self.seat_count:
            return self._end_hand(state, "turns")
        return self._start_turn(replace(state, turn=(seat + 1) % self.seat_count))

    def _start_turn(self, state: State) -> StateAndEvents:
        if not state.stock:
            return self._refill_stock(state)
        return replace(state, actor=state.turn, phase=Phase.DRAW), ()

    def _refill_stock(self, state: State) -> StateAndEvents:
        if len(state.discards) < 2:
            return self._end_hand(state, "stock")
        return replace(state, actor=CHANCE, phase=Phase.RESHUFFLE), ()

    def _end_hand(self, state: State, ending: Ending) -> StateAndEvents:
        """Score the hand. Its cards stay where they are until the next deal, for all to see."""
        points = tuple(points_left_in(hand) for hand in state.hands)
        out = state.turn if ending == "out" else None
        result = HandResult(state.contracts, points, state.opened, out)
        contracts = list(state.contracts)
        for seat, has_opened in enumerate(state.opened):
            if has_opened or not self.rules.race:
                contracts[seat] += 1
        state = replace(state, contracts=tuple(contracts), sheet=(*state.sheet, result), debt=None)
        if len(state.sheet) == self.rules.hands or max(contracts) > ALL_DOWN.number:
            after = replace(state, actor=NOBODY, phase=Phase.OVER)
        else:
            after = replace(state, actor=CHANCE, phase=Phase.DEAL)
        return after, (HandEnded(result, ending),)


def seeded_shuffles(seed: int, number: int) -> Chance[State, Fallen]:
    """Give each shuffle a stream of its own, so that no move changes what a later hand is dealt."""
    key = game_key(seed, number, Purpose.DEAL)

    def shuffle(state: State) -> Fallen:
        hand_key = splitmix(key, len(state.sheet) + 1)
        if state.phase is Phase.RESHUFFLE:
            stream = Stream(splitmix(hand_key, state.reshuffles + 2))
            return tuple(stream.shuffled(state.discards[:-1]))
        cards = Stream(splitmix(hand_key, 1)).shuffled(PACK)
        hands = []
        for _ in state.contracts:
            hands.append(by_suit(cards[:CARDS_DEALT]))
            cards = cards[CARDS_DEALT:]
        return Deal(tuple(hands), upcard=cards[0], stock=tuple(cards[1:]))

    return shuffle


def _with_secrets_face_down(event: Event, viewer: int) -> Event:
    """Hide the cards of the stock, and those that another player has had from it or been dealt."""
    match event:
        case Moved(seat, Word.DRAW) if seat != viewer:
            return Moved(seat, Word.DRAW, FACE_DOWN)
        case Penalized(seat, cards) if seat != viewer:
            return Penalized(seat, _face_down(cards))
        case Reshuffled(stock):
            return Reshuffled(_face_down(stock))
        case Dealt(deal, dealer):
            hands = [_face_down(hand) for hand in deal.hands]
            if viewer >= 0:
                hands[viewer] = deal.hands[viewer]
            return Dealt(Deal(tuple(hands), deal.upcard, _face_down(deal.stock)), dealer)
    return event


def _face_down(cards: Cards) -> Cards:
    return (FACE_DOWN,) * len(cards)


def _card_gained(before: State, move: Move) -> Card | None:
    if move is Word.DRAW:
        return before.stock[0]
    if move in (Word.TAKE, Word.BUY):
        return before.discards[-1]
    return None


def _take_from_stock(state: State, seat: int, count: int) -> State:
    cards = state.stock[:count]
    state = replace(state, stock=state.stock[count:])
    return _put_in_hand(state, seat, cards)


def _take_top_discard(state: State, seat: int) -> State:
    top = state.discards[-1]
    past_discards = list(state.past_discards)
    if past_discards:
        past_discards[-1] = replace(past_discards[-1], taker=seat)
    state = replace(state, discards=state.discards[:-1], past_discards=tuple(past_discards))
    return _put_in_hand_openly(state, seat, top)


def _discard(state: State, card: Card) -> State:
    return replace(
        _remove_from_hand(state, (card,)),
        discards=(*state.discards, card),
        past_discards=(*state.past_discards, PastDiscard(card, state.turn)),
    )


def _put_in_hand(state: State, seat: int, cards: Cards) -> State:
    return replace(
        state,
        hands=_with_item(state.hands, seat, state.hands[seat] + cards),
        new_cards=_with_item(state.new_cards, seat, state.new_cards[seat] + cards),
    )


def _put_in_hand_openly(state: State, seat: int, card: Card) -> State:
    state = replace(state, known_cards=(*state.known_cards, (seat, card)))
    return _put_in_hand(state, seat, (card,))


def _remove_from_hand(state: State, cards: Cards) -> State:
    """Take cards from the player whose turn it is."""
    seat = state.turn
    new_cards = list(state.new_cards[seat])
    known_cards = list(state.known_cards)
    for card in cards:
        if card in new_cards:
            new_cards.remove(card)
        # The card is forgotten even if its twin stays, because the others cannot know that.
        if (seat, card) in known_cards:
            known_cards.remove((seat, card))
    return replace(
        state,
        hands=_with_item(state.hands, seat, without(state.hands[seat], cards)),
        new_cards=_with_item(state.new_cards, seat, tuple(new_cards)),
        known_cards=tuple(known_cards),
    )


def _with_item(items: tuple[Item, ...], place: int, item: Item) -> tuple[Item, ...]:
    changed = list(items)
    changed[place] = item
    return tuple(changed)

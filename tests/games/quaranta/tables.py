"""Positions written down by hand, and whole games played with every step kept."""

from hypothesis import strategies as st

from tuple_out_cli.core.match import Match
from tuple_out_cli.core.rule_keys import keys_of
from tuple_out_cli.games.quaranta.cards import make_meld
from tuple_out_cli.games.quaranta.engine import Engine
from tuple_out_cli.games.quaranta.game import GAME
from tuple_out_cli.games.quaranta.notation import read_move
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.state import Phase, State

USUAL = Rules()
AGENTS = st.lists(st.sampled_from(["steady", "random", "sharp", "easy"]), min_size=2, max_size=5)
SEEDS = st.integers(0, 2**53 - 1)
USUAL_RULES = st.builds(Rules, st.integers(1, 8), st.sampled_from([0, 0, 1, 5]), st.booleans())


def values_of(key):
    if key.kind is bool:
        return st.booleans()
    return st.integers(key.least, key.most)


# Every key is drawn from its field, so a new one is tested too. One hand keeps these games short.
ANY_KEYS = {key.name: values_of(key) for key in keys_of(Rules)} | {"hands": st.just(1)}
RULES = USUAL_RULES | st.builds(Rules, **ANY_KEYS)


def cards(text):
    return tuple(text.split())


def meld(text):
    wild = next((word[2:] for word in text.split() if word.startswith("*=")), None)
    return make_meld(text.replace("*=", "").split(), wild)


class Table:
    """Seat 0 is to play, in the second round of a hand. Other fields of `State` may be given."""

    def __init__(self, hand, *others, contract=3, melds="", rules=USUAL, is_open=False, **fields):
        hands = tuple(map(cards, (hand, *(others or ("2h 3h", "2s 3s")))))
        players = len(hands)
        usual = {
            "actor": 0,
            "phase": Phase.PLAY,
            "contracts": (contract,) * players,
            "hands": hands,
            "new_cards": ((),) * players,
            "opened": (is_open,) + (False,) * (players - 1),
            "table": tuple(meld(each) for each in melds.split("/") if each),
            "stock": cards("2d 3d 4d 5d"),
            "discards": cards("8h 9h"),
            "turns": players,
        }
        self.engine = Engine(rules, players)
        self.state = State(**usual | fields)
        self.events = []

    @property
    def view(self):
        return self.engine.view(self.state, self.state.actor)

    def read(self, text):
        return read_move(text, self.view)

    def play(self, *texts):
        for text in texts:
            self.state, events = self.engine.apply(self.state, self.read(text))
            self.events += events
        return self.state


def play_game(agents, seed, rules=USUAL):
    """The finished match and its steps."""
    seats = [GAME.bot(f"bot:{agent}", rules, len(agents)) for agent in agents]
    for seat in seats:
        seat.sit(seed, 1)
    match = Match(Engine(rules, len(seats)), lambda: GAME.seeded_chance(rules, seed, 1, {}))
    return match, list(match.steps(seats))

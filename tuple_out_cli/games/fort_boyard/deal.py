"""What a seed deals, from the team and the riddles that a run was set up with."""

import msgspec

from tuple_out_cli.core.chance import Purpose, Stream, game_key
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.match import Chance
from tuple_out_cli.core.text import visible
from tuple_out_cli.games.fort_boyard import library
from tuple_out_cli.games.fort_boyard.challenge import Dealer
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.engine import Fallen, Landing, Phase, State, drawable
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.team import Team


class Setup(msgspec.Struct, omit_defaults=True):
    """A run's `setup`. A user's files are kept whole, so a save outlives them."""

    team: Team
    riddles: object = None
    clues: object = None
    forgiving: bool = False  # off unless said, since older saves had no referee

    def as_json(self) -> Json:
        keys: Json = msgspec.json.decode(msgspec.json.encode(self))
        return keys


def seeded_deal(rules: Rules, seed: int, number: int, keys: Json) -> Chance[State, Fallen]:
    try:
        setup = msgspec.convert(keys, Setup)
        riddles, codes = library.built_in_riddles(), library.built_in_codes()
        if setup.riddles is not None:
            riddles = library.read_riddles(setup.riddles, "its riddles")
        if setup.clues is not None:
            codes = library.read_codes(setup.clues, "its clues")
    except (msgspec.ValidationError, UnicodeError, UsageError) as error:
        cause = visible(error).removesuffix(".")
        raise TupleOutError(f"The game's setup cannot be used: {cause}.") from error
    dealer = Dealer(Stream(game_key(seed, number, Purpose.DEAL)), riddles, codes, rules.level)

    def chance(state: State) -> Fallen:
        if state.view.phase is Phase.TEAM:
            return Landing(setup.team, setup.forgiving)
        name = dealer.stream.choice(drawable(state, state.view.kind, rules))
        return CHALLENGES[name].deal(dealer)

    return chance

"""The fort's challenges, by name. `base` says what a challenge is, and each kind has a file.

To add one, write a frozen dataclass that derives from `Challenge` in the file for its door, and
list it here. Its fields are its deal, and its methods are `deal`, `read` and `board`. It is then
dealt, saved, recorded and playable in both front ends, in words and buttons. Its drawings go in
`screen/drawings.py` and `screen/window/pictures.py`. Old saves are not disturbed, because their
rules list their challenges.
"""

from tuple_out_cli.games.fort_boyard.challenges.base import AnyChallenge
from tuple_out_cli.games.fort_boyard.challenges.chance import Dice, Shells
from tuple_out_cli.games.fort_boyard.challenges.logic import Nim, TicTacToe
from tuple_out_cli.games.fort_boyard.challenges.sums import Equation, Factorial, Prime, Roulette
from tuple_out_cli.games.fort_boyard.challenges.words import Riddle, Treasure

# A seed draws challenges by their place in this list, so changing its order changes the games.
_IN_ORDER: list[type[AnyChallenge]] = [
    Equation,
    Factorial,
    Prime,
    Roulette,
    Nim,
    TicTacToe,
    Dice,
    Shells,
    Riddle,
    Treasure,
]
CHALLENGES = {challenge.name: challenge for challenge in _IN_ORDER}

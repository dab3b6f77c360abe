"""Each challenge's picture. One that is not listed gets the master at an empty table."""

from typing import Any

from tuple_out_cli.games.fort_boyard.challenges.base import Board
from tuple_out_cli.games.fort_boyard.challenges.sums import SumBoard
from tuple_out_cli.games.fort_boyard.screen.window.pictures import chance, logic, sums, words
from tuple_out_cli.games.fort_boyard.screen.window.pictures.picture import Picture

_PICTURES: dict[str, type[Picture[Any]]] = {
    "factorial": sums.FactorialSlate,
    "prime": sums.NumberLine,
    "roulette": sums.Wheel,
    "nim": logic.Sticks,
    "tic-tac-toe": logic.Grid,
    "shells": chance.Shells,
    "dice": chance.Dice,
    "riddle": words.Watchtower,
    "treasure": words.Vault,
}


def picture_of(challenge: str, board: Board) -> Picture[Any]:
    usual: type[Picture[Any]] = sums.Slate if isinstance(board, SumBoard) else Picture
    return _PICTURES.get(challenge, usual)(board)

"""One of every scene of the window, for tests, the benchmark and screenshots."""

import random

from msgspec.structs import replace

from tests.games.fort_boyard.players import right_answer, wrong_answer
from tuple_out_cli.core.chance import Stream
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.challenges.base import Dealer, Kind
from tuple_out_cli.games.fort_boyard.engine import DOORS, Phase, View
from tuple_out_cli.games.fort_boyard.riddle_files import built_in_codes, built_in_riddles
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen.window.indoors import CellScene, CourtyardScene
from tuple_out_cli.games.fort_boyard.screen.window.outdoors import (
    FinalScene,
    FormScene,
    HelpScene,
    SizeScene,
    StoryScene,
    TitleScene,
)
from tuple_out_cli.games.fort_boyard.screen.wording import STORY, ending
from tuple_out_cli.games.fort_boyard.team import Team

RULES = Rules()
VIEW = View(
    Phase.DOOR, Team(("pilot", "cook", "diver"), 1), (1, 0, 1), DOORS, names=("ana", "bo", "cy")
)


def views(name, answer, seed):
    """List what is seen of a challenge, from its opening to its end."""
    dealer = Dealer(Stream(seed), built_in_riddles(), built_in_codes())
    deal = CHALLENGES[name].deal(dealer)
    view = replace(VIEW, phase=Phase.ANSWER, challenge=type(deal), kind=deal.kind)
    view = replace(view, board=deal.board(()))
    seen = [view]
    while view.board.won is None:
        answers = (*view.board.answers, deal.read(answer(view), view.board))
        view = replace(view, board=deal.board(answers))
        seen.append(view)
    return seen


def played_to(won, name):
    """List the scenes of a challenge that ends so. Where luck decides, that takes a few deals."""
    rng = random.Random(0)

    def answer(view):
        if view.board.choices and name != "nim":
            return rng.choice(view.board.choices)
        return right_answer(view) if won else wrong_answer(view)

    plays = (views(name, answer, seed) for seed in range(4, 500))
    ending_so = next(seen for seen in plays if seen[-1].board.won == won)
    return [CellScene(view, RULES) for view in ending_so]


def every_scene():
    scenes = {
        "title": TitleScene(),
        "story": StoryScene(STORY[1], (130, 270)),
        "size": SizeScene(),
        "form": FormScene(3),
        "doors": CourtyardScene(VIEW, RULES),
        "who": CourtyardScene(replace(VIEW, phase=Phase.WHO, kind=Kind.LOGIC), RULES),
    }
    for name in CHALLENGES:
        won = played_to(True, name)
        lost = played_to(False, name)
        scenes |= {name: won[0], f"{name}-right": won[-1], f"{name}-wrong": lost[-1]}
        if len(lost) > 2:
            scenes[f"{name}-midway"] = lost[1]
    scenes["help"] = HelpScene(scenes["treasure"])
    view = replace(VIEW, keys=(2, 0, 1))
    news = ["Personal best for cy: 1."]
    scenes["won"] = FinalScene(view, True, ending(view, view.names, True, RULES), news)
    scenes["lost"] = FinalScene(view, False, ending(view, view.names, False, RULES), [])
    return scenes

"""A page is a game as one viewer's browser shows it. A game's `page` folder says what is in it.

That folder sets `PAGE` to a subclass of `Page`. It also holds `page.css`, and `page.html` with the
macros `scores`, `play` and `moves`, and `held` if a player holds something, such as cards. A page
is only ever given what its viewer may see.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Generic

import jinja2
from markupsafe import Markup, escape

from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.core.listings import games_with_pages, package_of
from tuple_out_cli.core.match import CHANCE, Event, GameStep, Move, View
from tuple_out_cli.core.variant import Rules
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.screen import Stage, result_sentence
from tuple_out_cli.ui.table_words import (
    head_start_sentence,
    joining_sentence,
    stand_in_sentence,
    tally_sentence,
)

_OWN_FOLDER = Path(__file__).parent
_COLOURS = 7
_RED_CARD = re.compile(r"(?:10|[2-9JQKA])[♦♥]")


class UnclearTapError(MoveError):
    """A tap could mean several moves. Each choice is a button's name, and the line for it."""

    def __init__(self, question: str, choices: Sequence[tuple[str, str]]) -> None:
        super().__init__(question)
        self.choices = tuple(choices)


class Page(ABC, Generic[Rules, View, Move, Event]):
    """This is a `Display` that prints nothing. It remembers the game, for the templates to read."""

    has_undo = False  # Whether a seat may take back its latest move, with all that followed it.
    has_secrets = False  # Whether a seat is shown something that others must not see.

    def __init__(
        self,
        stage: Stage[Rules],
        viewer: int,
        ask: Callable[[int, View], Move],
        game_id: str = "",
        take_backs: int = 0,
    ) -> None:
        self.game_id = game_id
        self.stage = stage
        self.game = stage.variant.game
        self.rules = stage.variant.rules
        self.players = stage.lineup.players
        self.place_of = stage.lineup.place_of
        self.viewer = viewer
        engine = self.game.engine_from(self.rules, stage.lineup.starts)
        self.view: View = engine.view(engine.start(), viewer)
        self.steps: list[GameStep[View, Move, Event]] = []
        self.result: str | None = None
        self.news: list[str] = []  # These lines stand below the result.
        self._score = stage.score
        self.remark = ""  # This says what was done to the table since the last move.
        self.take_backs = take_backs
        self._steps_before_reseating = 0
        self._ask = ask
        self.rules_in_words = self.explain_rules()
        self.start_story()

    # What a game fills in

    @property
    @abstractmethod
    def actor(self) -> int:
        """Give the seat that is to move, or `CHANCE`, or `NOBODY`."""

    @property
    @abstractmethod
    def seat_in_turn(self) -> int:
        """Give the seat that the table is waiting for, even while its dice are falling."""

    @property
    @abstractmethod
    def progress(self) -> str:
        """Say how far the game has come, as in "round 2"."""

    @abstractmethod
    def start_story(self) -> None:
        """Forget the steps that have been told."""

    @abstractmethod
    def tell(self, step: GameStep[View, Move, Event]) -> None:
        """Add a step to the story."""

    @abstractmethod
    def story(self) -> Sequence[str]:
        """Say what has happened since the viewer's last turn."""

    @abstractmethod
    def read_tap(self, line: str) -> Move:
        """Give the move that a line means, or raise a `MoveError` that says why there is none."""

    @abstractmethod
    def hint(self) -> tuple[str, Sequence[str]]:
        """Advise the viewer, who is to move, and give the dice or cards to pick for that move."""

    @property
    def headline(self) -> str:
        """Say what the table waits for, where that is not simply somebody's turn."""
        return ""

    def obey(self, line: str) -> bool:
        """Do what a line asks if it only changes this page, and say whether it did."""
        return False

    def ready_move(self) -> Move | None:
        """Give a move that an earlier tap has already decided."""
        return None

    def explain_rules(self) -> Sequence[str]:
        return self.game.explain(self.rules)

    def verdict(self, header: RecordHeader) -> str:
        return result_sentence(header, self.game.how_won(self.steps[-1]))

    # Being a display

    def catch_up(self, steps: Sequence[GameStep[View, Move, Event]], view: View) -> None:
        self.steps = list(steps)
        self.view = view
        self.start_story()
        for step in steps:
            self.tell(step)

    def show(self, step: GameStep[View, Move, Event]) -> None:
        self.steps.append(step)
        self.view = step.after
        if step.actor != CHANCE and self.players[step.actor].is_person:
            self.remark = ""
        self.tell(step)

    def ask_move(self, view: View) -> Move:
        return self._ask(self.viewer, view)

    def take_back(
        self,
        undone: GameStep[View, Move, Event] | None,
        kept: Sequence[GameStep[View, Move, Event]],
    ) -> None:
        assert undone is not None  # Only the terminal is told that there was nothing to undo.
        self.catch_up(kept, undone.before)
        self.take_backs += 1
        self.remark = "The last move was taken back."

    def show_hand_over(self, seat: int) -> None:
        self._steps_before_reseating = len(self.steps)
        self.remark = stand_in_sentence(self.players[seat]) if self.players[seat].is_person else ""

    def finish(self, header: RecordHeader, news: Sequence[str]) -> None:
        self.result = self.verdict(header)
        self.news = list(news)
        if self._score:
            self._score = self._score.after(header, self.stage.lineup)
            for player, won in zip(self.stage.lineup.as_listed(), self._score.wins, strict=True):
                if self._score.match and won >= self._score.match.wins_needed:
                    self.news.insert(0, f"{player.name} wins the series!")

    # What the host and the templates ask

    @property
    def is_to_move(self) -> bool:
        return self.viewer >= 0 and self.actor == self.viewer and self.players[self.actor].is_person

    @property
    def is_away(self) -> bool:
        return self.viewer >= 0 and self.stage.lineup.is_away(self.viewer)

    @property
    def step(self) -> str:
        """Name the step that a move would answer. No name is used twice, even after a resume."""
        return f"{self.game_id}.{self.take_backs}.{len(self.steps)}"

    @property
    def undo_step(self) -> str | None:
        index = self._step_to_undo()
        return None if index is None else f"{self.game_id}.{self.take_backs}.undo.{index}"

    def table_notes(self, dropped: Sequence[str]) -> list[str]:
        """Say how the evening stands, and who is missing or waiting."""
        lineup = self.stage.lineup
        score = self._score
        notes = []
        if score and len(self.players) > 1 and (score.match or score.played > bool(self.result)):
            notes.append(tally_sentence(lineup.as_listed(), score, is_over=bool(self.result)))
        notes.append(head_start_sentence(lineup))
        for seat, player in enumerate(self.players):
            if lineup.is_away(seat):
                notes.append(stand_in_sentence(player))
        notes += [f"{name}'s phone has dropped out." for name in dropped]
        if lineup.joining:
            notes.append(joining_sentence(lineup.joining, score))
        return list(filter(None, notes))

    def _step_to_undo(self) -> int | None:
        """Give the index of the latest thing that anybody typed, if the viewer may take it back."""
        if not self.has_undo or self.stage.strict or self.result:
            return None
        for index in reversed(range(self._steps_before_reseating, len(self.steps))):
            actor = self.steps[index].actor
            was_typed = self.stage.real_dice if actor == CHANCE else self.players[actor].is_person
            if was_typed:
                return index if actor == self.viewer else None
        return None

    def colour(self, seat: int) -> str:
        return f"colour-{self.place_of(seat) % _COLOURS}"


AnyPage = Page[Any, Any, Any, Any]


def page_type(game: str) -> type[AnyPage]:
    found: type[AnyPage] = import_module(f"{package_of(game)}.page").PAGE
    return found


def _folder_of(game: str) -> Path:
    return Path(import_module(package_of(game)).__path__[0]) / "page"


def page_files() -> dict[str, tuple[str, bytes]]:
    """Give the type and the contents of each file that a browser loads, by its name."""
    files = {
        "": ("text/html", (_OWN_FOLDER / "frame.html").read_bytes()),
        "page.js": ("text/javascript", (_OWN_FOLDER / "page.js").read_bytes()),
        "page.css": ("text/css", (_OWN_FOLDER / "page.css").read_bytes()),
        "icon.svg": ("image/svg+xml", (_OWN_FOLDER / "icon.svg").read_bytes()),
    }
    for game in games_with_pages():
        files[f"{game}.css"] = ("text/css", (_folder_of(game) / "page.css").read_bytes())
    return files


@cache
def macros_of(game: str) -> Any:
    """Give the macros of `table.html`, which draws on those of the game's `page.html`."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([_OWN_FOLDER, _folder_of(game)]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["with_suits"] = _with_red_suits
    return templates.get_template("table.html").module


def _with_red_suits(sentence: str) -> Markup:
    escaped = str(escape(sentence))  # As `Markup`, it would escape the spans too.
    return Markup(_RED_CARD.sub(r'<span class="red">\g<0></span>', escaped))

"""How the dice and the scoreboard look: in pictures, or in plain lines for screen readers."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from rich.cells import cell_len

from tuple_out_cli.core.chance import splitmix
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.tuple_out.commentary import (
    bonus_notes,
    choice_notes,
    full_bar,
    progress_note,
    round_note,
    rule_names,
    rule_notes,
    tuple_out_notes,
    turn_effect,
    worth_notes,
)
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.places import latest_dice, look_of
from tuple_out_cli.games.tuple_out.rules import Hand, is_fixed, spaced
from tuple_out_cli.games.tuple_out.screen.at_the_table import TupleOutScreen
from tuple_out_cli.games.tuple_out.wording import why_nothing_counts
from tuple_out_cli.ui.art import (
    FIXED,
    FREE,
    MOST_PIPS,
    OUT,
    TUMBLING,
    Look,
    Picture,
    animate,
    draw_dice,
    fireworks,
    show_dice,
)
from tuple_out_cli.ui.terminal import CAUTION, Part, show_table, text

_STYLES = {
    "plain": "",
    "aside": "dim",
    "rule": "bold",
    "good": "green",
    "bad": "red",
    "caution": CAUTION,
}
_LOOKS = {"free": FREE, "fixed": FIXED, "out": OUT}
_TUMBLE_FRAMES = 5
_SHAKE = (2, 0, 2, 0, 2, 0)  # Dice that have tupled out stand at these margins in turn.
_LONGEST_BAR = 30
_SHORTEST_BAR = 6
_ROOM_FOR_FIGURES = 24  # This holds the longest figures, so that bars keep their length.
_MOST_ROWS = 8  # With the next turn's dice and prompt, these fill 24 lines.


class PictureScreen(TupleOutScreen):
    """This draws dice with pips, and a scoreboard of bars."""

    def show_turn(self, state: State) -> None:
        self.terminal.heading(self.name(state.seat), "'s turn", note=round_note(state, self.rules))

    def show_throw(self, state: State, hand: Hand) -> None:
        if not self.stage.real_dice:  # Those have tumbled on the table already.
            animate(self.stage.station, self._tumbling(state))
        if hand.tupled_out:
            dice = self._at_rest(state, hand)
            shaking = (draw_dice(self.terminal, dice, self._has_pips, margin) for margin in _SHAKE)
            animate(self.stage.station, shaking)

    def _tumbling(self, state: State) -> Iterator[Picture]:
        """Give frames in which the thrown dice turn over. They tell nothing of what will fall."""
        faces = self.rules.faces
        placed = latest_dice(self.steps)
        for frame in range(_TUMBLE_FRAMES):
            dice = []
            for index, die in enumerate(placed):
                if die.is_thrown:
                    luck = splitmix(state.rolls, frame * len(placed) + index + 1)
                    dice.append((faces[luck % len(faces)], TUMBLING))
                else:
                    dice.append((die.face, self._look(die.face, state.hand)))
            yield draw_dice(self.terminal, dice, self._has_pips)

    def show_roll(self, state: State, hand: Hand) -> None:
        player = self.players[state.seat]
        if hand.tupled_out:
            headline = text((" T U P L E   O U T ! ", "bold reverse red"))
            notes = tuple_out_notes(state, hand, player.name, self.rules)
        else:
            where = " on the table" if self.rules.lowest_wins else " on offer"
            headline = text((counted(hand.points, "point"), "bold"), where)
            notes = worth_notes(hand, self.rules)
        if hand.free and player.is_person:
            notes += choice_notes(state, hand, self.rules)
        lines = [headline, *(text((note.words, _STYLES[note.tone])) for note in notes)]
        show_dice(self.terminal, self._at_rest(state, hand), self._has_pips, lines)

    def banner(self, sentence: str) -> None:
        animate(self.stage.station, fireworks(self.terminal, sentence))
        super().banner(sentence)

    @property
    def _has_pips(self) -> bool:
        return self.rules.faces[-1] <= MOST_PIPS

    def _at_rest(self, state: State, hand: Hand) -> list[tuple[int, Look]]:
        dice = []
        for die in latest_dice(self.steps):
            is_new = die.is_thrown and bool(state.kept)
            dice.append((die.face, self._look(die.face, hand)._replace(is_new=is_new)))
        return dice

    def _look(self, face: int, hand: Hand) -> Look:
        return _LOOKS[look_of(face, hand, self.rules)]

    def show_scores(self, state: State, before: State | None = None) -> None:
        self.terminal.line()
        if len(self.players) > _MOST_ROWS:
            self._show_scores_side_by_side(state, before.seat if before else None)
        else:
            self._show_score_bars(state, before)

    def _show_score_bars(self, state: State, before: State | None) -> None:
        notes = [progress_note(state, seat, self.rules) for seat in range(len(self.players))]
        room = self.terminal.width - self._longest_name() - max(map(len, notes))
        bar_length = min(_LONGEST_BAR, room - _ROOM_FOR_FIGURES)
        longest = full_bar(state, self.rules)
        rows = []
        for seat, score in enumerate(state.scores):
            row: list[Part] = [self.name(seat)]
            if bar_length >= _SHORTEST_BAR:
                row.append(self.terminal.bar(score / longest, bar_length, self.colour(seat)))
            row.append((f"{score:>3,}", "bold"))
            points = score - (before or state).scores[seat]
            if before is None or not (points or seat == before.seat):
                row.append("")
            elif self.rules.lowest_wins:  # Every turn adds points, and none is cheered for it.
                row.append(f"{points:+,}")
            else:
                row.append((f"{points:+,}", "green" if points > 0 else "red"))
            row.append((notes[seat], "dim"))
            rows.append(row)
        columns = len(rows[0])
        show_table(self.terminal, [""] * columns, rows, left=(0, columns - 1))

    def _show_scores_side_by_side(self, state: State, scorer: int | None) -> None:
        digits = max(len(f"{score:,}") for score in state.scores)
        across = max(ceil(len(self.players) / _MOST_ROWS), 3)
        room_for_name = max((self.terminal.width - 2) // across - digits - 4, 4)
        name_width = min(self._longest_name(), room_for_name)
        cells = []
        for seat, score in enumerate(state.scores):
            name = self.name(seat)
            if self.terminal.unicode:
                name.truncate(name_width, overflow="ellipsis", pad=True)
            else:
                name.truncate(name_width, overflow="crop", pad=True)
            mark = "*" if seat == scorer else " "
            cells.append(text(name, " ", (f"{score:>{digits},}", "bold"), mark))
        self.terminal.flow(cells, gap=2)

    def _longest_name(self) -> int:
        return max(cell_len(player.name) for player in self.players)


class PlainScreen(TupleOutScreen):
    """This writes one simple line for each event, for screen readers and logs."""

    def show_turn(self, state: State) -> None:
        self.terminal.say(self.name(state.seat), f"'s turn, {round_note(state, self.rules)}.")

    def show_roll(self, state: State, hand: Hand) -> None:
        if hand.tupled_out:
            sentences = self._tuple_out_sentences(state, hand)
        else:
            sentences = self._offer_sentences(state, hand)
        self.terminal.say(self.name(state.seat), f" has {spaced(hand.dice)}. ", " ".join(sentences))

    def _tuple_out_sentences(self, state: State, hand: Hand) -> list[str]:
        if not hand.bonuses:
            return ["Tuple out!", f"{counted(hand.points, 'point')}."]
        effect = turn_effect(state, hand, self.rules)
        return ["Tuple out!", *(f"{rule}!" for rule in rule_names(hand)), f"That {effect}."]

    def _offer_sentences(self, state: State, hand: Hand) -> list[str]:
        worth = counted(hand.points, "point")
        if bonuses := bonus_notes(hand):
            worth += f", with {listed(bonuses)}"
        sentences = [f"{worth}.", *rule_notes(hand)]
        may_count_for_nothing = hand.free and not hand.wins and state.play_off is None
        why = why_nothing_counts(state.own_score, hand, self.rules)
        if why and may_count_for_nothing:
            sentences.append(f"{why.capitalize()}.")
        if state.kept:
            new = Counter(hand.dice) - Counter(state.kept)
            sentences.append(f"New: {spaced(new.elements())}.")
        fixed = [face for face in hand.dice if is_fixed(face, hand.dice, self.rules)]
        if fixed:
            sentences.append(f"Fixed: {spaced(fixed)}.")
        return sentences

    def show_scores(self, state: State, before: State | None = None) -> None:
        entries = []
        for seat, player in enumerate(self.players):
            entry = f"{player.name} {state.scores[seat]}"
            if note := progress_note(state, seat, self.rules):
                entry += f" ({note})"
            entries.append(entry)
        self.terminal.say(f"Scores: {', '.join(entries)}.")

"""How the dice and the scoreboard look: in pictures, or in plain lines for screen readers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil

from rich.cells import cell_len
from rich.text import Text

from tuple_out_cli.core.chance import splitmix
from tuple_out_cli.core.match import NOBODY
from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.tuple_out.engine import Rolled, State
from tuple_out_cli.games.tuple_out.places import PlacedDie, place_dice
from tuple_out_cli.games.tuple_out.rules import (
    Hand,
    Rules,
    ends_with_turn,
    is_fixed,
    merit,
    winning_seats,
)
from tuple_out_cli.games.tuple_out.scoring import scores_after
from tuple_out_cli.games.tuple_out.screen.at_the_table import TupleOutScreen, spaced
from tuple_out_cli.games.tuple_out.wording import (
    bonus_note,
    stands_alone,
    what_stopping_does,
    why_nothing_counts,
)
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

_TUMBLE_FRAMES = 5
_SHAKE = (2, 0, 2, 0, 2, 0)  # Dice that have tupled out stand at these margins in turn.
_LONGEST_BAR = 30
_SHORTEST_BAR = 6
_ROOM_FOR_FIGURES = 24  # This holds the longest figures, so that bars keep their length.
_MOST_ROWS = 8  # With the next turn's dice and prompt, these fill 24 lines.


class PictureScreen(TupleOutScreen):
    """This draws dice with pips, and a scoreboard of bars."""

    def show_turn(self, state: State) -> None:
        self.terminal.heading(self.name(state.seat), "'s turn", note=_round_note(state, self.rules))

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
        placed = self._placed_dice()
        for frame in range(_TUMBLE_FRAMES):
            dice = []
            for place, die in enumerate(placed):
                if die.is_thrown:
                    luck = splitmix(state.rolls, frame * len(placed) + place + 1)
                    dice.append((faces[luck % len(faces)], TUMBLING))
                else:
                    dice.append((die.face, self._look(die.face, state.hand)))
            yield draw_dice(self.terminal, dice, self._has_pips)

    def show_roll(self, state: State, hand: Hand) -> None:
        if hand.tupled_out:
            notes = self._tuple_out_notes(state, hand)
        else:
            notes = self._offer_notes(state, hand)
        show_dice(self.terminal, self._at_rest(state, hand), self._has_pips, notes)

    def banner(self, sentence: str) -> None:
        animate(self.stage.station, fireworks(self.terminal, sentence))
        super().banner(sentence)

    @property
    def _has_pips(self) -> bool:
        return self.rules.faces[-1] <= MOST_PIPS

    def _placed_dice(self) -> list[PlacedDie]:
        """Lay out the dice of the latest roll that has been shown."""
        rolls = []
        rerolled = []
        for step in reversed(self.steps):
            if (step.before.round, step.before.seat) != self.turn_shown:
                break
            if isinstance(step.events[0], Rolled):
                rolls.append(step.events[0].hand.dice)
            elif step.move:
                rerolled.append(step.move)
        return place_dice(rolls[::-1], rerolled[::-1])

    def _at_rest(self, state: State, hand: Hand) -> list[tuple[int, Look]]:
        dice = []
        for die in self._placed_dice():
            is_new = die.is_thrown and bool(state.kept)
            dice.append((die.face, self._look(die.face, hand)._replace(is_new=is_new)))
        return dice

    def _look(self, face: int, hand: Hand) -> Look:
        if hand.dice.count(face) >= self.rules.tuple_at:
            return OUT
        if not hand.tupled_out and is_fixed(face, hand.dice, self.rules):
            return FIXED
        return FREE

    def _tuple_out_notes(self, state: State, hand: Hand) -> list[Text]:
        if hand.points:
            remark = "Lucky you!"
        elif state.hand.points:
            remark = f"{counted(state.hand.points, 'point')} gone!"
        else:
            remark = "On the first roll, too!"
        face = max(hand.dice, key=hand.dice.count)
        alike = spelled(hand.dice.count(face)).title()
        notes = [
            text((" T U P L E   O U T ! ", "bold reverse red")),
            text((f"{alike} {face}s. {remark}", "red")),
            *(text((note, "bold")) for note in _rule_notes(hand)),
        ]
        if hand.bonuses:  # Otherwise it scores 0, as the scoreboard is about to say.
            effect = what_stopping_does(state.own_score, hand, self.rules)
            notes.append(text(self.name(state.seat), f" {effect} this turn."))
        return notes

    def _offer_notes(self, state: State, hand: Hand) -> list[Text]:
        notes = [text((counted(hand.points, "point"), "bold"), " on offer")]
        if bonuses := _bonus_notes(hand):
            notes.append(text((f"with {listed(bonuses)}", "green")))
        notes += [text((note, "bold")) for note in _rule_notes(hand)]
        if not (hand.free and self.players[state.seat].is_person):  # The rest helps one to choose.
            return notes
        notes += self._stopping_notes(state, hand)
        if faces := self._dangerous_faces(hand):
            danger = f"Roll {_article(faces[0])} {listed(faces, 'or')} and you lose it all."
            notes.append(text((danger, CAUTION)))
        return notes

    def _stopping_notes(self, state: State, hand: Hand) -> list[Text]:
        scores = scores_after(state.scores, state.seat, hand, self.rules)
        if len(scores) > 1 and ends_with_turn(scores, state.seat, state.round, self.rules):
            return self._game_ending_notes(state, scores)
        if why := why_nothing_counts(state.own_score, hand, self.rules):
            return [text((f"{why.capitalize()}.", "red"))]
        if scores[state.seat] == hand.points:
            return []
        return [text((f"Stopping makes {scores[state.seat]:,} in all.", "dim"))]

    def _game_ending_notes(self, state: State, final_scores: Sequence[int]) -> list[Text]:
        if _leads_alone(final_scores, state.seat, self.rules):
            return [text(("Stopping wins the game!", "bold green"))]
        if winning_seats(final_scores, self.rules)[state.seat]:
            notes = [text(("Stopping ties the game!", "red"))]
        else:
            notes = [text(("Stopping loses the game!", "red"))]
        need = _points_to_lead(state.scores, state.seat, self.rules)
        if need is not None and not self.rules.exact_finish:
            notes.append(text((f"You need {need:,} to win.", "dim")))
        return notes

    def _dangerous_faces(self, hand: Hand) -> list[int]:
        """List the faces of which one more would lose the turn."""
        if self.rules.tuple_at <= 2:  # Every face would be listed.
            return []
        faces = []
        for face in sorted(set(hand.dice)):
            is_one_short = hand.dice.count(face) == self.rules.tuple_at - 1
            if is_one_short and not self._tuple_out_pays(face, hand):
                faces.append(face)
        return faces

    def _tuple_out_pays(self, face: int, hand: Hand) -> bool:
        """Say whether a house rule gives points for tupling out on this face."""
        out = (face,) * self.rules.tuple_at
        return any(bonus.points > 0 and bonus.applies(hand.dice, out) for bonus in self.rules.bonus)

    def show_scores(self, state: State, scorer: int | None = None, points: int = 0) -> None:
        self.terminal.line()
        if len(self.players) > _MOST_ROWS:
            self._show_scores_side_by_side(state, scorer)
        else:
            self._show_score_bars(state, scorer, points)

    def _show_score_bars(self, state: State, scorer: int | None, points: int) -> None:
        notes = [_progress_note(state, seat, self.rules) for seat in range(len(self.players))]
        room = self.terminal.width - self._longest_name() - max(map(len, notes))
        bar_length = min(_LONGEST_BAR, room - _ROOM_FOR_FIGURES)
        full_bar = self.rules.target or max(*state.scores, 1)
        rows = []
        for seat, score in enumerate(state.scores):
            row: list[Part] = [self.name(seat)]
            if bar_length >= _SHORTEST_BAR:
                row.append(self.terminal.bar(score / full_bar, bar_length, self.colour(seat)))
            row.append((f"{score:>3,}", "bold"))
            if seat == scorer:
                row.append((f"{points:+,}", "green" if points > 0 else "red"))
            else:
                row.append("")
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
        self.terminal.say(self.name(state.seat), f"'s turn, {_round_note(state, self.rules)}.")

    def show_roll(self, state: State, hand: Hand) -> None:
        if hand.tupled_out:
            sentences = self._tuple_out_sentences(state, hand)
        else:
            sentences = self._offer_sentences(state, hand)
        self.terminal.say(self.name(state.seat), f" has {spaced(hand.dice)}. ", " ".join(sentences))

    def _tuple_out_sentences(self, state: State, hand: Hand) -> list[str]:
        if not hand.bonuses:
            return ["Tuple out!", "0 points."]
        effect = what_stopping_does(state.own_score, hand, self.rules)
        return ["Tuple out!", *_rule_notes(hand), f"That {effect}."]

    def _offer_sentences(self, state: State, hand: Hand) -> list[str]:
        worth = counted(hand.points, "point")
        if bonuses := _bonus_notes(hand):
            worth += f", with {listed(bonuses)}"
        sentences = [f"{worth}.", *_rule_notes(hand)]
        if hand.free and (why := why_nothing_counts(state.own_score, hand, self.rules)):
            sentences.append(f"{why.capitalize()}.")
        if state.kept:
            new = Counter(hand.dice) - Counter(state.kept)
            sentences.append(f"New: {spaced(list(new.elements()))}.")
        fixed = [face for face in hand.dice if is_fixed(face, hand.dice, self.rules)]
        if fixed:
            sentences.append(f"Fixed: {spaced(fixed)}.")
        return sentences

    def show_scores(self, state: State, scorer: int | None = None, points: int = 0) -> None:
        entries = []
        for seat, player in enumerate(self.players):
            entry = f"{player.name} {state.scores[seat]}"
            if note := _progress_note(state, seat, self.rules):
                entry += f" ({note})"
            entries.append(entry)
        self.terminal.say(f"Scores: {', '.join(entries)}.")


# Words beside the dice


def _round_note(state: State, rules: Rules) -> str:
    if rules.turns:
        return f"round {state.round} of {rules.turns}"
    return f"round {state.round}"


def _bonus_notes(hand: Hand) -> list[str]:
    """Say what a hand's simple bonuses do, in words that can follow "with"."""
    return [bonus_note(bonus) for bonus in hand.bonuses if not stands_alone(bonus)]


def _rule_notes(hand: Hand) -> list[str]:
    """Give a sentence for each named rule or house rule that applies to a hand."""
    return [f"{bonus_note(bonus)}." for bonus in hand.bonuses if stands_alone(bonus)]


def _article(number: int) -> str:
    if number in (11, 18) or str(number).startswith("8"):
        return "an"
    return "a"


# Words beside the scores


def _progress_note(state: State, seat: int, rules: Rules) -> str:
    """Say how far a player is from the end of the game."""
    goes_on = state.actor != NOBODY
    last_seat = len(state.scores) - 1
    if goes_on and last_seat > 0 and ends_with_turn(state.scores, last_seat, state.round, rules):
        return _last_round_note(state, seat, rules)
    parts = []
    if rules.target is not None:
        short = rules.target - state.scores[seat]
        if short <= 0:
            parts.append(f"reached {rules.target:,}")
        elif rules.exact_finish:
            parts.append(f"exactly {short:,} to go")
        else:
            parts.append(f"{short:,} to go")
    if goes_on and rules.turns is not None:
        turns_left = rules.turns - state.round
        if seat >= state.seat:  # This round's turn is still to come.
            turns_left += 1
        parts.append(f"{counted(turns_left, 'turn')} left")
    return ", ".join(parts)


def _last_round_note(state: State, seat: int, rules: Rules) -> str:
    if seat < state.seat:
        return "finished"
    if _leads_alone(state.scores, seat, rules):
        return "in the lead"
    need = _points_to_lead(state.scores, seat, rules)
    if need is None:
        return "not in the lead"
    if rules.exact_finish and rules.target in state.scores:
        return f"needs exactly {need - 1:,} to tie"
    if seat == len(state.scores) - 1:
        return f"needs {need:,} to win"
    return f"needs {need:,} to lead"


def _leads_alone(scores: Sequence[int], seat: int, rules: Rules) -> bool:
    leads = winning_seats(scores, rules)
    return bool(leads[seat]) and sum(leads) == 1


def _points_to_lead(scores: Sequence[int], seat: int, rules: Rules) -> int | None:
    """Give the points that take a seat past its best rival, or None if more points do not help."""
    rivals = [score for other, score in enumerate(scores) if other != seat]
    best = max(rivals, key=lambda score: merit(score, rules))
    if merit(best + 1, rules) <= merit(best, rules):
        return None
    return best + 1 - scores[seat]

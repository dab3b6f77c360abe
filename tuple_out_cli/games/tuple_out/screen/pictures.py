"""The game as a terminal shows it: dice with pips, and a scoreboard of bars."""

from rich.cells import cell_len
from rich.text import Text

from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.rules import Hand, ends_with_turn, is_fixed, scores_after
from tuple_out_cli.games.tuple_out.screen.screen import TupleOutScreen
from tuple_out_cli.games.tuple_out.wording import what_stopping_does, why_nothing_counts
from tuple_out_cli.ui.art import FIXED, FREE, MOST_PIPS, OUT, Look, show_dice
from tuple_out_cli.ui.terminal import CAUTION, Part, show_table, text

_LONGEST_BAR = 30
_SHORTEST_BAR = 6
_MOST_ROWS = 8  # with the next turn's dice and prompt, these fill 24 lines


class PictureScreen(TupleOutScreen):
    def show_turn(self, state: State) -> None:
        self.terminal.heading(self.name(state.seat), "'s turn", note=self.round_note(state))

    def show_roll(self, state: State, hand: Hand) -> None:
        kept, dice = list(state.kept), []
        for face in hand.dice:
            dice.append(
                (
                    face,
                    self._look(face, hand)._replace(is_new=bool(state.kept) and face not in kept),
                )
            )
            if face in kept:
                kept.remove(face)
        notes = self._loss_notes(state, hand) if hand.tupled_out else self._offer_notes(state, hand)
        show_dice(self.terminal, dice, self.rules.faces[-1] <= MOST_PIPS, notes)

    def _look(self, face: int, hand: Hand) -> Look:
        if hand.tupled_out:
            return OUT if hand.dice.count(face) >= self.rules.tuple_at else FREE
        return FIXED if is_fixed(face, hand.dice, self.rules) else FREE

    def _loss_notes(self, state: State, hand: Hand) -> list[Text]:
        face = max(hand.dice, key=hand.dice.count)
        lost = state.hand.points
        gone = f"{counted(lost, 'point')} gone!" if lost else "On the first roll, too!"
        if hand.points:
            gone = "Lucky you!"
        return [
            text((" T U P L E   O U T ! ", "bold reverse red")),
            text((f"{spelled(hand.dice.count(face)).title()} {face}s. {gone}", "red")),
            *(text((note, "bold")) for note in self.rule_notes(hand)),
            text(
                self.name(state.seat),
                f" {what_stopping_does(state.own_score, hand, self.rules)} this turn.",
            ),
        ]

    def _offer_notes(self, state: State, hand: Hand) -> list[Text]:
        notes = [text((counted(hand.points, "point"), "bold"), " on offer")]
        if bonuses := self.bonus_notes(hand):
            notes.append(text((f"with {listed(bonuses)}", "green")))
        notes += [text((note, "bold")) for note in self.rule_notes(hand)]
        if not hand.free:
            return notes
        scores = scores_after(state.scores, state.seat, hand, self.rules)
        others = scores[: state.seat] + scores[state.seat + 1 :]
        if others and ends_with_turn(scores, state.seat, state.round, self.rules):
            lead = scores[state.seat] - max(others)
            ending = "wins" if lead > 0 else "loses" if lead < 0 else "ties"
            notes.append(
                text((f"Stopping {ending} the game!", "bold green" if lead > 0 else "red"))
            )
            if lead <= 0 and not self.rules.exact_finish:
                notes.append(
                    text((f"You need {max(others) + 1 - state.own_score:,} to win.", "dim"))
                )
        elif why := why_nothing_counts(state.own_score, hand, self.rules):
            notes.append(text((f"{why.capitalize()}.", "red")))
        else:
            notes.append(text((f"Stopping makes {scores[state.seat]:,} in all.", "dim")))
        edge = sorted(
            {
                face
                for face in hand.dice
                if hand.dice.count(face) == self.rules.tuple_at - 1 and not self._pays(face, hand)
            }
        )
        if edge and self.rules.tuple_at > 2:
            article = "an" if edge[0] in (8, 11, 18) or str(edge[0])[0] == "8" else "a"
            notes.append(
                text((f"Roll {article} {listed(edge, 'or')} and you lose it all.", CAUTION))
            )
        return notes

    def _pays(self, face: int, hand: Hand) -> bool:
        """Whether a house rule gives points for tupling out on this face."""
        out = (face,) * self.rules.tuple_at
        return any(bonus.points > 0 and bonus.applies(hand.dice, out) for bonus in self.rules.bonus)

    def _show_crowd(self, state: State, scorer: int | None) -> None:
        """Too many for a row each: just the scores, side by side."""
        digits = max(len(f"{score:,}") for score in state.scores)
        across = max(-(-len(self.players) // _MOST_ROWS), 3)
        longest = max(cell_len(player.name) for player in self.players)
        room = min(longest, max((self.terminal.width - 2) // across - digits - 4, 4))
        cells = []
        for seat, score in enumerate(state.scores):
            name = self.name(seat)
            name.truncate(room, overflow="ellipsis" if self.terminal.unicode else "crop", pad=True)
            cells.append(
                text(name, " ", (f"{score:>{digits},}", "bold"), "*" if seat == scorer else " ")
            )
        self.terminal.line()
        self.terminal.flow(cells, gap=2)

    def show_scores(self, state: State, scorer: int | None = None, points: int = 0) -> None:
        seats = range(len(self.players))
        if len(seats) > _MOST_ROWS:
            self._show_crowd(state, scorer)
            return
        distances = [self.distance(state, seat) for seat in seats]
        gain = (f"{points:+,}", "green" if points > 0 else "red")
        taken = max(cell_len(player.name) for player in self.players) + max(map(len, distances))
        # The room left is reckoned for the longest figures, so that bars keep their length.
        length = min(_LONGEST_BAR, self.terminal.width - taken - 24)
        rows: list[list[Part]] = []
        for seat in seats:
            share = state.scores[seat] / (self.rules.target or max(*state.scores, 1))
            bar = (
                [self.terminal.bar(share, length, self.colour(seat))]
                if length >= _SHORTEST_BAR
                else []
            )
            total = (f"{state.scores[seat]:>3,}", "bold")
            change = gain if seat == scorer else ""
            rows.append([self.name(seat), *bar, total, change, (distances[seat], "dim")])
        self.terminal.line()
        show_table(self.terminal, [""] * len(rows[0]), rows, left=(0, len(rows[0]) - 1))

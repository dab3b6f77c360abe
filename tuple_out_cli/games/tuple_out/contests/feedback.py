"""This writes a page of plain text for each student, and a marks sheet for their teacher."""

import csv
import io
import os
import re
import textwrap
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from tuple_out_cli.core.errors import UsageError, reason
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.own_files import write_beside_others
from tuple_out_cli.core.shell import shell_line
from tuple_out_cli.core.text import counted, spreadsheet_cell, visible
from tuple_out_cli.games.tuple_out.classroom.hand_ins import HandIn
from tuple_out_cli.games.tuple_out.contests.entrants import free_name
from tuple_out_cli.games.tuple_out.contests.ranking import Ranked, TournamentReport
from tuple_out_cli.table.run import AnyRun

_COLUMNS = ("name", "score", "low", "high", "forfeits", "note", "page", "bot", "id", "plays_like")
_HABITS_SHOWN = 3
_WIDTH = 78
_OUT_OF_TIME = (
    "It used up its thinking time, and so played no more games. Take out any time.sleep, and work "
    "out once, at the top of the file, whatever is the same for every move."
)
_HOW_TO_HAND_IN = {
    '.ipynb"': "A notebook cannot be played. Copy your function into a plain file, and save that.",
    '.txt"': (
        "A file whose name ends in .txt is not played. Your editor may have added that unseen, "
        "so turn on file name extensions and take it off."
    ),
}


class Feedback:
    """The folder is made at once, so that a bad one is refused before any game is played."""

    def __init__(self, folder: str | Path, run: AnyRun, hand_ins: Mapping[str, HandIn]) -> None:
        self._folder = user_path(folder)
        self._run = run
        self._hand_ins = hand_ins
        # Pages are named before play, so that no student's depends on how another fares.
        self._stems: dict[str, str] = {}
        own_bots = [player.name for player in run.roster.bench if player.runs_code]
        for name in dict.fromkeys([*hand_ins, *own_bots]):
            self._stems[name] = free_name(_stem_for(name), list(self._stems.values()))
        self.kept: list[str] = []  # Each of these sentences names somebody's file that was moved.
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._refusal(error) from error

    def write(self, report: TournamentReport, is_finished: bool = True) -> str:
        """Write the pages and the sheet, and give a sentence that says so."""
        rows = []
        for player in report.players:
            if player.is_own:
                page = self._write_page(player.name, self._page(player, report, is_finished))
                rows.append(_marks(player, is_finished) | {"page": page})
        for hand_in in report.passed_over:
            lines = [
                _wrapped(f"Your hand-in was not entered: {hand_in.why}."),
                *_how_to_hand_in(hand_in.why),
                *self._how_to_try("bot.py", report),
            ]
            page = self._write_page(hand_in.name, lines)
            rows.append({"name": hand_in.name, "note": f"passed over: {hand_in.why}", "page": page})
        for row in rows:
            if row["name"] in self._hand_ins:
                site_id = self._hand_ins[row["name"]].id
                # As a number, it matches the site's own sheet, and needs no apostrophe.
                row["id"] = int(site_id) if re.fullmatch("[1-9][0-9]{,14}", site_id) else site_id
        sheet = io.StringIO()
        writer = csv.DictWriter(sheet, _COLUMNS)
        writer.writeheader()
        for row in sorted(rows, key=lambda row: row["name"].casefold()):
            writer.writerow({column: spreadsheet_cell(cell) for column, cell in row.items()})
        self._save("marks.csv", "\ufeff" + sheet.getvalue())  # Excel knows UTF-8 by this mark.
        written = f"Wrote {counted(len(rows), 'page')} and marks.csv in {visible(self._folder)}."
        return "\n".join([written, *self.kept])

    def _page(self, player: Ranked, report: TournamentReport, is_finished: bool) -> list[str]:
        lines = [_wrapped(_verdict(player, report))]
        if player.out_of_time:
            lines += ["", _wrapped(_OUT_OF_TIME)]
        if not is_finished:
            lines += ["", "The tournament was stopped before its end."]
        for note in player.notes:
            lines += ["", _wrapped(f"In your hand-in, {note}.")]
        own_file = self._own_file(player)
        if player.mistakes:
            lines += ["", "Its costliest habits, and the chance of winning that each loses a game:"]
        elif player.gives_away is not None and not player.failure:
            lines += ["", "It made no mistake."]
        for habit in player.mistakes[:_HABITS_SHOWN]:
            lines += ["", f"  {habit.kind}: {habit.cost_per_game:.2%}."]
            lines.append(_wrapped(f"For example, {habit.example}.", indent="    "))
        if player.failure:
            lines += ["", "Its first failure:"]
            for line in _private_failure(player, own_file, report).split("\n"):
                lines.append(f"  {visible(line)}")
        return lines + self._how_to_try(own_file, report)

    def _own_file(self, player: Ranked) -> str:
        """Say what the student would type for their bot, in its own folder."""
        hand_in = self._hand_ins.get(player.name)
        if hand_in and hand_in.bot:
            return hand_in.bot.shown.name
        if player.file:
            return player.file.name
        return player.agent if player.agent.startswith("exec:") else "bot.py"

    def _how_to_try(self, file: str, report: TournamentReport) -> list[str]:
        run = self._run
        if file.startswith("-"):
            file = f"./{file}"
        rival = _built_in_yardstick(report) or ("bot:greedy" if report.exact else "bot:cautious")
        words: list[object] = [visible(file), "--against", rival, *run.variant.flags]
        words += ["--games", 2 * len(run.deals.numbers), "--seed", report.seed]
        command = shell_line("tuple-out", "tournament", *words)
        return ["", "To try your bot, run this in its folder:", f"  {command}"]

    def _write_page(self, name: str, lines: list[str]) -> str:
        """Write a student's page, and give its file's name."""
        file = f"{self._stems[name]}-feedback.txt"
        self._save(file, "\n".join([f"Tuple Out: feedback for {name}", "", *lines, ""]))
        return file

    def _save(self, file: str, text: str) -> None:
        try:
            kept = write_beside_others(self._folder / file, text.encode())
        except OSError as error:
            raise self._refusal(error) from error
        if kept:
            self.kept.append(f"The {file} that was there is kept as {kept.name}.")

    def _refusal(self, error: OSError) -> UsageError:
        return UsageError(f"Cannot write feedback in {visible(self._folder)}: {reason(error)}.")


def _stem_for(name: str) -> str:
    """Give a name that any disk takes. It keeps letters, their accents and digits."""
    kept = [each if unicodedata.category(each)[0] in "LMN" or each == "_" else " " for each in name]
    return "-".join("".join(kept).split()) or "student"


def _how_to_hand_in(why: str) -> list[str]:
    advice = [words for ending, words in _HOW_TO_HAND_IN.items() if ending in why]
    advice.append("Hand in one file named bot.py, which has this line:")
    return ["", _wrapped(" ".join(advice)), "  def choose(view):"]


def _marks(player: Ranked, is_finished: bool) -> Json:
    """Give a row of the marks sheet. The bot's path tells two students of one name apart."""
    row: Json = {"name": player.name, "forfeits": player.forfeits, "bot": str(player.file or "")}
    if player.interval:
        low, high = player.interval
        row |= {"score": round(player.score, 4), "low": round(low, 4), "high": round(high, 4)}
    notes = []
    if player.withdrawn:
        notes.append(f"withdrawn: {player.withdrawn}")
    elif player.out_of_time:
        notes.append(f"out of time: marked on {counted(player.games, 'game')}")
    elif not player.interval:
        notes.append("no mark: none of its games count")
    elif not is_finished:
        notes.append(f"unfinished: marked on {counted(player.games, 'game')}")
    row["note"] = "; ".join([*notes, *player.notes])
    row["plays_like"] = ", ".join(player.plays_like)
    return row


def _wrapped(sentence: str, indent: str = "") -> str:
    lines = textwrap.wrap(sentence, _WIDTH - len(indent), break_on_hyphens=False)
    return "\n".join(indent + line for line in lines)


def _built_in_yardstick(report: TournamentReport) -> str | None:
    """Give the bot that all played, unless it is somebody's own, which a page must not name."""
    for player in report.players:
        if player.name == report.against and not player.is_own:
            return player.agent
    return None


def _verdict(player: Ranked, report: TournamentReport) -> str:
    if player.withdrawn:
        return f"Your bot has no score. It was withdrawn, because {player.withdrawn}."
    if not player.interval:
        return "Your bot has no score, because none of its games count."
    if player.name == report.against:
        return "Everybody played against your bot, so its score stands at 50%."
    rivals = "those that it had time to meet" if player.out_of_time else "the other bots"
    if report.against:
        rivals = _built_in_yardstick(report) or "the bot that everybody played"
    low, high = player.interval
    verdict = (
        f"Your bot scored {player.score:.1%}: that is the share of wins to expect against "
        f"{rivals}. After {counted(player.games, 'game')}, its 95% interval is {low:.1%} to "
        f"{high:.1%}."
    )
    if player.forfeits:
        verdict += f" It forfeited {counted(player.forfeits, 'game')}."
    return verdict


def _private_failure(player: Ranked, own_file: str, report: TournamentReport) -> str:
    """Give a failure without the teacher's folders, and without any classmate's file or name."""
    failure = str(player.failure).replace(f'The bot "{player.agent}"', "It")
    for other in report.players:
        if other.is_own and other is not player:
            failure = failure.replace(repr(other.name), "'a rival'")
            if other.file and other.file != player.file:
                failure = re.sub(_path_pattern(other.file), "another file", failure)
    if player.file:
        failure = re.sub(_path_pattern(player.file), lambda _: own_file, failure)
        if player.file.parent.parts:
            failure = re.sub(_path_pattern(player.file.parent) + re.escape(os.sep), "", failure)
    return failure


def _path_pattern(path: Path) -> str:
    """Match a path as a message may spell it: in full, or as it was given."""
    spellings = [re.escape(visible(each)) for each in (path.resolve(), path.absolute(), path)]
    return rf"(?<![\w/\\])(?:{'|'.join(spellings)})"

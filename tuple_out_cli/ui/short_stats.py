"""These are the short answers of `stats`, in words that a child can follow."""

from collections.abc import Sequence

from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.players import name_key, shown_name
from tuple_out_cli.core.standings import Counts
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.records.stats.leaderboard import HighScore, Leaderboard, QuickWin, Standing
from tuple_out_cli.records.stats.profile import Profile, Rivalry
from tuple_out_cli.ui.game_screens import screens_of
from tuple_out_cli.ui.one_screen import more, say_left_out
from tuple_out_cli.ui.stats import (
    explain_scores,
    name_cell,
    score_cells,
    show_leaderboard_heading,
    title_of,
)
from tuple_out_cli.ui.terminal import Part, Terminal, show_table

_LEADERS_NAMED = 3
_RIVALS_SHOWN = 3


# The leaderboard


def show_leaderboard(
    terminal: Terminal, game: AnyGame | None, board: Leaderboard, count: int
) -> None:
    """Say who is ahead, and list so many players. A game of None stands for every game."""
    show_leaderboard_heading(terminal, game, board)
    lead = _who_is_ahead(board.apart)
    if lead:
        terminal.say_indented((lead, "bold"))
    record = _record_to_beat(board) if game else None
    if record:
        terminal.say_indented(record)
    terminal.gap()
    shown = board.apart[:count]
    names = [name_cell(each.name, each.person) for each in shown]
    _show_wins(terminal, names, shown)
    if board.by_game:
        terminal.gap()
        champions: list[list[Part]] = []
        for name, own_board in list(board.by_game.items())[:count]:
            champions.append([load_game(name).title, _champion(own_board)])
        show_table(terminal, ["Game", "Champion"], champions, left=(0, 1))
    missing = more(board.apart, count, "player") + more(board.by_game, count, "game")
    say_left_out(terminal, [*missing, "every figure"])


def _contenders(standings: Sequence[Standing]) -> list[Standing]:
    """Give the people if there are any, since a batch of bots' games would bury them."""
    return [each for each in standings if each.person == standings[0].person]


def _leaders(standings: Sequence[Standing]) -> list[str]:
    most_wins = standings[0].counts.wins
    return [each.shown_name for each in _contenders(standings) if each.counts.wins == most_wins]


def _some_names(names: Sequence[str]) -> str:
    if len(names) > _LEADERS_NAMED:
        return counted(len(names), "player")
    return listed(names)


def _who_is_ahead(standings: Sequence[Standing]) -> str | None:
    """Say who has the most wins, unless all these games were played alone."""
    contenders = _contenders(standings)
    first = contenders[0]
    if all(each.counts.win_rate is None for each in contenders):
        return None
    if len(contenders) == 1:
        return _results_sentence(first.shown_name, first.counts)
    leaders = _leaders(standings)
    wins = counted(first.counts.wins, "win")
    if len(leaders) == 1:
        lead = f"{leaders[0]} is ahead, with {wins}."
    else:
        lead = f"{_some_names(leaders)} are level, with {wins} each."
    bots = standings[len(contenders) :]
    if bots and bots[0].counts.wins >= max(first.counts.wins, 1):
        return f"Bots aside, {lead}"
    return lead


def _record_to_beat(board: Leaderboard) -> str | None:
    """Give the best score, or else the quickest solo race, under the rules played most."""
    of_people = board.apart[0].person
    for feats in board.by_rules:
        rule_set = feats.rule_set
        best: HighScore | QuickWin
        if scores := feats.high_scores(of_people):
            best = scores[0]
            if not rule_set.game.is_worth_announcing(rule_set.rules, best.score):
                return None
            record = f"The score to beat is {best.score:,}"
        elif races := feats.solo_races(of_people):
            best = races[0]
            record = f"The pace to beat alone is {counted(best.turns, 'turn')}"
        else:
            continue
        rules = f" ({rule_set.label(best.variant)})" if len(board.by_rules) > 1 else ""
        return f"{record}, by {shown_name(best.name, of_people)}{rules}."
    return None


def _champion(board: Leaderboard) -> str:
    """Name who leads one game: by wins or, where it is played alone, by its best score."""
    first = board.apart[0]
    if first.counts.wins:
        return f"{_some_names(_leaders(board.apart))} ({counted(first.counts.wins, 'win')})"
    if all(each.counts.win_rate is None for each in _contenders(board.apart)):
        for feats in board.by_rules:
            if races := feats.solo_races(first.person):
                quickest = [each.name for each in races if each.turns == races[0].turns]
                return f"{_holders(quickest, first.person)} ({counted(races[0].turns, 'turn')})"
            scores = feats.high_scores(first.person)
            holders = [each.name for each in scores if each.score == scores[0].score]
            rule_set = feats.rule_set
            if holders and rule_set.game.is_worth_announcing(rule_set.rules, scores[0].score):
                return f"{_holders(holders, first.person)} (score {scores[0].score:,})"
    if any(each.counts.wins for each in board.apart):
        return "the bots, so far"
    return "nobody yet"


def _holders(names: Sequence[str], are_people: bool) -> str:
    return _some_names([shown_name(name, are_people) for name in dict.fromkeys(names)])


def _show_wins(
    terminal: Terminal, names: Sequence[Part], players: Sequence[Standing | Profile]
) -> None:
    """List players' results. A column in which nobody has a figure is left out."""
    columns: dict[str, Sequence[Part]] = {"Player": names}
    if any(each.counts.win_rate is not None for each in players):
        columns["Wins"] = [f"{each.counts.wins:,}" for each in players]
    columns["Games"] = [f"{each.counts.games:,}" for each in players]
    scores = [each.scores for each in players]
    if any(each.best is not None for each in scores):
        columns["Best"] = [score_cells(each, scores)[0] for each in scores]
    show_table(terminal, list(columns), list(zip(*columns.values(), strict=True)))
    explain_scores(terminal, scores)


# Players


def show_profile(terminal: Terminal, game: AnyGame | None, whole: Profile, count: int) -> None:
    """Tell how one player is doing, with so many of their rivals."""
    profile = whole.shown
    terminal.heading(profile.name, note=title_of(game))
    if profile.name != whole.name:
        terminal.say_indented(f"A bot played all of these games, under the name {whole.name}.")
    terminal.say_indented((_results_sentence(profile.name, profile.counts), "bold"))
    streak = profile.form.current_streak
    if streak and streak.result == "win" and streak.length > 1:
        terminal.say_indented((f"That is {streak.length:,} wins in a row now!", "green"))
    if game:
        if profile.scores.best is not None:
            terminal.say_indented(f"Best score: {profile.scores.best:,}.")
        if profile.fewest_turns:
            terminal.say_indented(f"Quickest race alone: {counted(profile.fewest_turns, 'turn')}.")
        if profile.daily_streak:
            days = counted(profile.daily_streak, "day")
            terminal.say_indented(f"Game of the day: {days} in a row.")
        for sentence in screens_of(game).tell_figures(profile.own, whole.skill)[:count]:
            terminal.say_indented(sentence)
        explain_scores(terminal, [profile.scores])
    else:
        terminal.gap()
        rows = [[load_game(name).title, _outcome(each)] for name, each in profile.by_game.items()]
        show_table(terminal, ["", ""], rows[:count], left=(0, 1))
    rivals = profile.head_to_head[: min(count, _RIVALS_SHOWN)]
    if rivals:
        terminal.gap()
    for rival in rivals:
        terminal.say_indented(_rivalry_sentence(profile.name, rival))
    missing = more(profile.head_to_head, len(rivals), "rival")
    missing += more(profile.by_game, count, "game")
    if whole.in_person:
        missing.append("the games that a bot played")
    say_left_out(terminal, [*missing, "every figure"])


def _outcome(counts: Counts) -> str:
    """Sum results up. A game that is played alone is not won or lost, so it is counted apart."""
    contests = counts.wins + counts.ties + counts.losses
    alone = counts.games - contests
    if not contests:
        return f"played {counted(alone, 'game')}"
    deeds = [f"won {counts.wins:,} of {counted(contests, 'game')}"]
    if counts.ties:
        deeds.append(f"tied {counts.ties:,}")
    if alone:
        deeds.append(f"played {alone:,} more alone")
    return listed(deeds)


def _results_sentence(name: str, counts: Counts) -> str:
    return f"{name} has {_outcome(counts)}."


def _rivalry_sentence(name: str, rival: Rivalry) -> str:
    wins = rival.counts.wins
    losses = rival.counts.losses
    if wins > losses:
        return f"{name} leads {rival.name} by {counted(wins, 'win')} to {losses:,}."
    if wins < losses:
        return f"{rival.name} leads {name} by {counted(losses, 'win')} to {wins:,}."
    return f"{name} and {rival.name} are level, at {counted(wins, 'win')} each."


def show_comparison(
    terminal: Terminal, game: AnyGame | None, profiles: Sequence[Profile], count: int
) -> None:
    """List so many of the players, with the most wins first. Two are set head to head as well."""
    players = [each.shown for each in profiles]
    players.sort(key=lambda each: -each.counts.wins)
    terminal.heading(_some_names([each.name for each in players]), note=title_of(game))
    if len(players) == 2:
        first, second = players
        for rival in first.head_to_head:
            if name_key(rival.name) == name_key(second.name):
                terminal.say_indented((_rivalry_sentence(first.name, rival), "bold"))
                terminal.gap()
    shown = players[:count]
    _show_wins(terminal, [(each.name, "bold") for each in shown], shown)
    say_left_out(terminal, [*more(players, count, "player"), "every figure"])

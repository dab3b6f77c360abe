"""Showing a hand at a shared keyboard, in a way that the next player cannot look back at."""

from tuple_out_cli.ui.terminal import Terminal


class Curtain:
    """A hand goes on the terminal's second screen, which leaves nothing in the scrollback."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        console = terminal.console
        self.has_own_screen = terminal.is_tty and not (
            terminal.plain or console.is_dumb_terminal or console.legacy_windows
        )
        self.is_open = False

    def open(self) -> None:
        was_open, self.is_open = self.is_open, True
        if self.has_own_screen:
            if not was_open:
                self._terminal.console.set_alt_screen(True)
            self._terminal.console.clear()

    def close(self) -> None:
        if not self.is_open:
            return
        console, self.is_open = self._terminal.console, False
        if self.has_own_screen:
            console.clear()  # for terminals that have only one screen after all
            console.set_alt_screen(False)
        elif self._terminal.is_tty:
            self._terminal.line(end="\n" * console.height)

"""The window's loop of frames and events, and the screen that plays an adventure in it."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from math import sin
from time import process_time

import pygame
from msgspec.structs import replace

from tuple_out_cli.core.errors import PlayerQuit, TupleOutError
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import visible
from tuple_out_cli.games.fort_boyard.engine import (
    Answered,
    Event,
    Phase,
    SeenStep,
    View,
    first_view,
)
from tuple_out_cli.games.fort_boyard.game import GAME
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
    HEIGHT,
    NIGHT,
    WIDTH,
    Canvas,
    eased,
    forget_fonts,
)
from tuple_out_cli.games.fort_boyard.screen.window.indoors import CellScene, CourtyardScene
from tuple_out_cli.games.fort_boyard.screen.window.outdoors import (
    AGAIN,
    BACK,
    FinalScene,
    FormScene,
    HelpScene,
    SizeScene,
    StoryScene,
    TitleScene,
)
from tuple_out_cli.games.fort_boyard.screen.window.scene import (
    ERASE,
    HELP,
    QUIT,
    Button,
    Moment,
    Scene,
    draw_button,
)
from tuple_out_cli.games.fort_boyard.screen.window.scenery import draw_cloud, draw_key
from tuple_out_cli.games.fort_boyard.screen.wording import STORY, ending, result
from tuple_out_cli.games.fort_boyard.team import Party
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.screen import GameScreen, Stage

FRAMES_A_SECOND = 60
IDLE_FRAMES_A_SECOND = 15
# Idle frames take at most this share of a core, so a large window or a slow machine gets fewer.
IDLE_SHARE = 0.05
_LONGEST_STEP = 0.1  # An animation moves on by at most this, so that a stall does not skip it.
_LONGEST_REST = 0.5
# A frame's cost is averaged, because some systems count CPU time in ticks longer than a frame.
_NEWEST_WEIGHT = 0.2


class Pacer:
    """This makes frames due soon while something happens, and seldom while the game waits."""

    def __init__(self, tick: Callable[[int], int], cpu: Callable[[], float] = process_time) -> None:
        self._tick = tick  # This waits as `pygame.Clock.tick` does.
        self._cpu = cpu
        self._woke_at = cpu()
        self._frame_cost = 0.0

    def wait(self, is_idle: bool) -> float:
        """Wait for the next frame, which any event brings on, and give the seconds that passed."""
        newest_cost = self._cpu() - self._woke_at
        self._frame_cost += _NEWEST_WEIGHT * (newest_cost - self._frame_cost)
        rest = max(1 / IDLE_FRAMES_A_SECOND, self._frame_cost / IDLE_SHARE)
        rest = min(rest, _LONGEST_REST)
        half_a_frame = 0.5 / FRAMES_A_SECOND
        passed = self._step()
        # This avoids `pygame.event.wait`, which wakes a thousand times a second to look.
        while is_idle and passed < rest - half_a_frame and not pygame.event.peek():
            passed += self._step()
        self._woke_at = self._cpu()
        return passed

    def _step(self) -> float:
        return min(self._tick(FRAMES_A_SECOND) / 1000, _LONGEST_STEP)


# The window

WIPE_SECONDS = 0.9
_SETTLING_SECONDS = 1.2  # The title drops in during this time.
_UNSEEN_DRIVERS = ("dummy", "offscreen", "evdev")  # SDL falls back on these, with no display.
_CLOUD = 340
_REPEAT_AFTER = 0.4
_REPEAT_EVERY = 0.04


def _open_display() -> None:
    try:
        pygame.display.init()
        pygame.font.init()
        driver = pygame.display.get_driver()
        if driver in _UNSEEN_DRIVERS and driver not in os.environ.get("SDL_VIDEODRIVER", ""):
            raise pygame.error("no display was found")
        icon = pygame.Surface((64, 64), pygame.SRCALPHA)
        draw_key(Canvas(icon, 1), (32, 32), 68, turn=45)
        pygame.display.set_icon(icon)
        pygame.display.set_caption("Fort Boyard")
        pygame.display.set_mode((WIDTH, HEIGHT), pygame.RESIZABLE)
    except pygame.error as error:
        raise TupleOutError(
            f"Cannot open a window: {visible(error)}. It needs a desktop (on Linux, X11 or "
            'Wayland) and the extra "gui". Here, play without --gui.'
        ) from error


class Window:
    """This shows one scene at a time, and turns clicks and keys into that scene's result."""

    def __init__(self) -> None:
        _open_display()
        self._pacer = Pacer(pygame.Clock().tick)
        self.clock = 0.0
        self.scene: Scene | None = None
        self.age = 0.0  # The scene began so many seconds ago, once any clouds had passed.
        self._leaving: pygame.Surface | None = None  # This is the last frame of the place before.
        self._pointer = (-1, -1)
        self._spent_letter = ""
        self._erase_at: float | None = None
        self._fit()

    def close(self) -> None:
        forget_fonts()
        pygame.quit()

    def _fit(self) -> None:
        """Put the largest stage that fits in the middle of the window."""
        display = pygame.display.get_surface()
        assert display is not None
        self._display = display
        self._size = display.size
        scale = min(display.width / WIDTH, display.height / HEIGHT)
        self.stage = pygame.Rect(0, 0, max(1, round(WIDTH * scale)), max(1, round(HEIGHT * scale)))
        self.stage.center = display.get_rect().center
        # This is no subsurface of the display, whose pixels SDL frees when the window is resized.
        self.canvas = Canvas(pygame.Surface(self.stage.size), scale)
        self._leaving = None

    @property
    def is_animating(self) -> bool:
        return self.scene is not None and self.age < self.scene.seconds

    def enter(self, scene: Scene) -> None:
        if self.scene is not None and self.scene.place != scene.place:
            self._leaving = self.canvas.surface.copy()
            self.age = -WIPE_SECONDS
        else:
            self._leaving = None
            self.age = 0.0
        self.scene = scene

    def play(self, scene: Scene) -> str:
        """Show a scene until it has a result. Closing the window raises `PlayerQuit`."""
        self.enter(scene)
        while True:
            self.draw(scene)
            passed = self.wait_for_frame()
            self.clock += passed
            self.age += passed
            self._keep_erasing(scene)
            while (event := pygame.event.poll()).type != pygame.NOEVENT:
                result = self._handle(event, scene)
                if result == QUIT:
                    raise PlayerQuit
                if result == HELP and scene.help:
                    self.play(HelpScene(scene))
                    self.scene = scene
                    self.age = scene.seconds
                elif result is not None and result != HELP:
                    return result

    @property
    def is_idle(self) -> bool:
        """Say whether only the waves and the torches move."""
        is_settled = self.scene is not None and self.age >= self.scene.seconds + _SETTLING_SECONDS
        return is_settled and self._erase_at is None

    def wait_for_frame(self) -> float:
        """Wait until a frame is due, and give the seconds since the last one."""
        return self._pacer.wait(self.is_idle)

    def draw(self, scene: Scene) -> None:
        display = pygame.display.get_surface()
        if display is not self._display or self._display.size != self._size:
            self._fit()
        progress = 1.0
        if scene.seconds and self.age < scene.seconds:
            progress = max(self.age, 0) / scene.seconds
        now = Moment(progress, self.clock)
        scene.draw(self.canvas, now)
        buttons = scene.fixtures
        if now.is_settled:
            buttons = scene.fixtures + scene.buttons
        lit = (self._pointed(scene), scene.focus)
        for button in buttons:
            draw_button(self.canvas, button, button in lit)
        if self._leaving is not None and self.age < 0:
            self._wipe(self._leaving, 1 + self.age / WIPE_SECONDS)
        self._show_canvas()

    def _show_canvas(self) -> None:
        """Put the canvas on the display, with dark margins where the stage does not reach."""
        width, height = self._size
        self._display.fill(NIGHT, (0, 0, self.stage.left, height))
        self._display.fill(NIGHT, (self.stage.right, 0, width, height))
        self._display.fill(NIGHT, (0, 0, width, self.stage.top))
        self._display.fill(NIGHT, (0, self.stage.bottom, width, height))
        self._display.blit(self.canvas.surface, self.stage)
        pygame.display.flip()

    def _wipe(self, leaving: pygame.Surface, share: float) -> None:
        """Draw a bank of cloud that crosses the stage, with the new scene behind it."""
        front = -_CLOUD + (WIDTH + 2 * _CLOUD) * (share + eased(share, 0, 1)) / 2
        ahead = self.canvas.pixels((max(front, 0), 0, WIDTH, HEIGHT))
        self.canvas.surface.blit(leaving, ahead, ahead)
        for row in range(7):
            x = front + 45 * sin(row * 2.4)
            y = row * 100
            aside = -115 if row % 2 else 115
            draw_cloud(self.canvas, (x + aside, y - 40), _CLOUD)
            draw_cloud(self.canvas, (x, y), _CLOUD)

    def _pointed(self, scene: Scene) -> Button | None:
        x, y = self._pointer
        on_stage = (x - self.stage.left, y - self.stage.top)
        for button in scene.fixtures + scene.buttons:
            if self.canvas.pixels(button.box).collidepoint(on_stage):
                return button
        return None

    def _skip(self, scene: Scene) -> bool:
        """End the animation, and say whether there was one to end."""
        was_animating = self.is_animating
        self.age = max(self.age, scene.seconds)
        return was_animating

    def _handle(self, event: pygame.Event, scene: Scene) -> str | None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            return QUIT
        if event.type == pygame.KEYDOWN:
            return self._press(event, scene)
        if event.type == pygame.KEYUP:
            self._erase_at = None
        elif event.type == pygame.TEXTINPUT:
            # The key that chose a door also arrives as text, and must not start the answer.
            if event.text != self._spent_letter and scene.takes_text:
                self._skip(scene)
                scene.write(event.text)
            self._spent_letter = ""
        elif event.type == pygame.MOUSEMOTION:
            self._pointer = event.pos
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._pointer = event.pos
            return self._click(scene)
        return None

    def _click(self, scene: Scene) -> str | None:
        button = self._pointed(scene)
        if button is not None and button in scene.fixtures:
            return button.value
        if self._skip(scene) or button is None:
            return None
        return scene.act(button.value)

    def _press(self, event: pygame.Event, scene: Scene) -> str | None:
        letter = getattr(event, "unicode", "")
        self._spent_letter = "" if scene.takes_text else letter
        if event.key == pygame.K_ESCAPE:
            return scene.escape
        if event.key == pygame.K_F1:
            return HELP
        if self._skip(scene):
            return None
        if event.key == pygame.K_BACKSPACE:
            scene.write(ERASE)
            self._erase_at = self.clock + _REPEAT_AFTER
            return None
        shift = bool(getattr(event, "mod", 0) & pygame.KMOD_SHIFT)
        return scene.press(event.key, letter, shift)

    def _keep_erasing(self, scene: Scene) -> None:
        """Repeat a held Backspace. No other key repeats, as Enter would rush through scenes."""
        is_due = self._erase_at is not None and self.clock >= self._erase_at
        if is_due and pygame.key.get_pressed()[pygame.K_BACKSPACE]:
            scene.write(ERASE)
            self._erase_at = self.clock + _REPEAT_EVERY


# The adventure in the window

_VOYAGE = (-40, 190, 400, 400)  # The boat is at these places before and after each page.


class FortWindow:
    """One window serves a whole run of games. It opens late, so a bad flag never flashes it."""

    @cached_property
    def window(self) -> Window:
        return Window()

    def close(self) -> None:
        if "window" in vars(self):
            self.window.close()

    def ask_party(self, rules: Rules) -> Party:
        _tell_story(self.window, rules)
        while True:
            size = int(self.window.play(SizeScene()))
            form = FormScene(size)
            if self.window.play(form) != BACK:
                return form.party()

    def open_screen(self, stage: Stage[Rules], story_told: bool) -> "WindowScreen":
        return WindowScreen(stage, self.window, story_told)


def _tell_story(window: Window, rules: Rules) -> None:
    window.play(TitleScene())
    if not rules.is_practice:
        pages = [*STORY, " ".join(GAME.explain(rules))]
        for page, voyage in zip(pages, pairwise(_VOYAGE), strict=True):
            window.play(StoryScene(page, voyage))


class WindowScreen(GameScreen[Rules, View, str, Event]):
    """This screen shows the game in the window, and leaves only its result in the terminal."""

    resume_flags = ("--gui",)

    def __init__(self, stage: Stage[Rules], window: Window, story_told: bool) -> None:
        super().__init__(stage)
        self._window = window
        self._story_told = story_told
        self._names = tuple(player.name for player in stage.lineup.players)
        self._view = first_view(len(self.players))
        self._ended: View | None = None  # This finished challenge has not been shown yet.
        self._again = False

    def introduce(self) -> None:
        if not self._story_told:
            _tell_story(self._window, self.rules)

    def catch_up(self, steps: Sequence[SeenStep], view: View) -> None:
        self._view = view

    def show(self, step: SeenStep) -> None:
        """Only take note, so that the last move is on record before its animation starts."""
        self._view = step.after
        for event in step.events:
            if isinstance(event, Answered) and event.view.board.won is not None:
                self._ended = event.view

    def _show_ended(self) -> None:
        view = self._ended
        self._ended = None
        if view is not None:
            self._window.play(CellScene(replace(view, names=self._names), self.rules))

    def show_scores(self, view: View) -> None:
        """Do nothing, because every scene shows the team's keys."""

    def ask_move(self, view: View) -> str:
        self._show_ended()
        view = replace(view, names=self._names)
        if view.phase is Phase.ANSWER:
            return self._window.play(CellScene(view, self.rules))
        return self._window.play(CourtyardScene(view, self.rules))

    def _ending(self, header: RecordHeader) -> str:
        return ending(self._view, self._names, bool(header.winners), self.rules)

    def announce(self, header: RecordHeader) -> None:
        self.say(f"{result(bool(header.winners))} {self._ending(header)}")

    def finish(self, header: RecordHeader, news: Sequence[str]) -> None:
        super().finish(header, news)
        won = bool(header.winners)
        with suppress(PlayerQuit):
            self._show_ended()
            view = replace(self._view, names=self._names)
            final = FinalScene(view, won, self._ending(header), news)
            self._again = self._window.play(final) == AGAIN

    def offer_rematch(self, starter: Player) -> bool:
        return self._again

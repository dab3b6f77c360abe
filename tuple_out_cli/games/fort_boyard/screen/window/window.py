"""The window itself: its size, its events, and the loop that shows one scene."""

import os
from math import sin

import pygame

from tuple_out_cli.core.errors import PlayerQuit, TupleOutError
from tuple_out_cli.core.text import visible
from tuple_out_cli.games.fort_boyard.screen.window.canvas import HEIGHT, WIDTH, Canvas, phase
from tuple_out_cli.games.fort_boyard.screen.window.lettering import forget_fonts
from tuple_out_cli.games.fort_boyard.screen.window.outdoors import HelpScene
from tuple_out_cli.games.fort_boyard.screen.window.pacing import Pacer
from tuple_out_cli.games.fort_boyard.screen.window.palette import NIGHT
from tuple_out_cli.games.fort_boyard.screen.window.props import cloud, key
from tuple_out_cli.games.fort_boyard.screen.window.scene import (
    HELP,
    QUIT,
    Button,
    Moment,
    Scene,
    draw_button,
)
from tuple_out_cli.games.fort_boyard.screen.window.typing_in import ERASE

WIPE_SECONDS = 0.9
_SETTLING_SECONDS = 1.2  # in which the title drops in
_UNSEEN_DRIVERS = ("dummy", "offscreen", "evdev")  # what SDL falls back on, with no display
_CLOUD = 340
_REPEAT_AFTER, _REPEAT_EVERY = 0.4, 0.04


def _open_display() -> None:
    try:
        pygame.display.init()
        pygame.font.init()
        driver = pygame.display.get_driver()
        if driver in _UNSEEN_DRIVERS and driver not in os.environ.get("SDL_VIDEODRIVER", ""):
            raise pygame.error("no display was found")
        icon = pygame.Surface((64, 64), pygame.SRCALPHA)
        key(Canvas(icon, 1), (32, 32), 68, turn=45)
        pygame.display.set_icon(icon)
        pygame.display.set_caption("Fort Boyard")
        pygame.display.set_mode((WIDTH, HEIGHT), pygame.RESIZABLE)
    except pygame.error as error:
        raise TupleOutError(
            f"Cannot open a window: {visible(error)}. It needs a desktop (on Linux, X11 or "
            'Wayland) and the extra "gui". Here, play without --gui.'
        ) from error


class Window:
    def __init__(self) -> None:
        _open_display()
        self._pacer = Pacer(pygame.Clock().tick)
        self.clock = 0.0
        self.scene: Scene | None = None
        self.age = 0.0  # of the scene's animation, in seconds; negative while clouds pass
        self._leaving: pygame.Surface | None = None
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
        self._display, self._size = display, display.size
        scale = min(display.width / WIDTH, display.height / HEIGHT)
        self.stage = pygame.Rect(0, 0, max(1, round(WIDTH * scale)), max(1, round(HEIGHT * scale)))
        self.stage.center = display.get_rect().center
        # Not a subsurface of the display, whose pixels SDL frees when the window is resized.
        self.canvas = Canvas(pygame.Surface(self.stage.size), scale)
        self._leaving = None

    @property
    def is_animating(self) -> bool:
        return self.scene is not None and self.age < self.scene.seconds

    def enter(self, scene: Scene) -> None:
        moves_on = self.scene is not None and self.scene.place != scene.place
        self._leaving = self.canvas.surface.copy() if moves_on else None
        self.scene, self.age = scene, -WIPE_SECONDS if moves_on else 0.0

    def play(self, scene: Scene) -> str:
        """Show a scene until it has a result. Closing the window raises `PlayerQuit`."""
        self.enter(scene)
        while True:
            self.draw(scene)
            passed = self.wait_for_frame()
            self.clock, self.age = self.clock + passed, self.age + passed
            self._keep_erasing(scene)
            while (event := pygame.event.poll()).type != pygame.NOEVENT:
                result = self._handle(event, scene)
                if result == QUIT:
                    raise PlayerQuit
                if result == HELP and scene.help:
                    self.play(HelpScene(scene))
                    self.scene, self.age = scene, scene.seconds
                elif result not in (None, HELP):
                    return str(result)

    @property
    def is_idle(self) -> bool:
        """Whether only the waves and the torches move."""
        is_settled = self.scene is not None and self.age >= self.scene.seconds + _SETTLING_SECONDS
        return is_settled and self._erase_at is None

    def wait_for_frame(self) -> float:
        """The seconds since the last frame."""
        return self._pacer.wait(self.is_idle)

    def draw(self, scene: Scene) -> None:
        display = pygame.display.get_surface()
        if display is not self._display or self._display.size != self._size:
            self._fit()
        canvas = self.canvas
        progress = max(self.age, 0) / scene.seconds if self.age < scene.seconds > 0 else 1.0
        scene.draw(canvas, Moment(progress, self.clock))
        pointed = self._pointed(scene)
        for button in [*scene.fixtures, *(scene.buttons if progress == 1 else ())]:
            draw_button(canvas, button, button in (pointed, scene.focus))
        if self._leaving is not None and self.age < 0:
            self._wipe(self._leaving, 1 + self.age / WIPE_SECONDS)
        (width, height), stage = self._size, self.stage
        for margin in (
            (0, 0, stage.left, height),
            (stage.right, 0, width, height),
            (0, 0, width, stage.top),
            (0, stage.bottom, width, height),
        ):
            self._display.fill(NIGHT, margin)
        self._display.blit(canvas.surface, self.stage)
        pygame.display.flip()

    def _wipe(self, leaving: pygame.Surface, share: float) -> None:
        """A bank of cloud crosses the stage, with the new scene behind it."""
        front = -_CLOUD + (WIDTH + 2 * _CLOUD) * (share + phase(share, 0, 1)) / 2
        ahead = self.canvas.pixels((max(front, 0), 0, WIDTH, HEIGHT))
        self.canvas.surface.blit(leaving, ahead, ahead)
        for row in range(7):
            x, y = front + 45 * sin(row * 2.4), row * 100
            cloud(self.canvas, (x + 115 * (-1) ** row, y - 40), _CLOUD)
            cloud(self.canvas, (x, y), _CLOUD)

    def _pointed(self, scene: Scene) -> Button | None:
        at = (self._pointer[0] - self.stage.left, self._pointer[1] - self.stage.top)
        buttons = [*scene.fixtures, *scene.buttons]
        return next(
            (each for each in buttons if self.canvas.pixels(each.box).collidepoint(at)), None
        )

    def _skip(self, scene: Scene) -> bool:
        """End the animation, and say whether there was one to end."""
        was_animating, self.age = self.is_animating, max(self.age, scene.seconds)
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
            spent, self._spent_letter = self._spent_letter, ""
            if event.text != spent and scene.takes_text:
                self._skip(scene)
                scene.write(event.text)
        elif event.type == pygame.MOUSEMOTION:
            self._pointer = event.pos
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._pointer = event.pos
            button = self._pointed(scene)
            if button is not None and button in scene.fixtures:
                return button.value
            if not self._skip(scene) and button is not None:
                return scene.act(button.value)
        return None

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
        return scene.press(event.key, letter, bool(getattr(event, "mod", 0) & pygame.KMOD_SHIFT))

    def _keep_erasing(self, scene: Scene) -> None:
        """Only Backspace repeats: a held Enter would rush through scene after scene."""
        is_due = self._erase_at is not None and self.clock >= self._erase_at
        if is_due and pygame.key.get_pressed()[pygame.K_BACKSPACE]:
            scene.write(ERASE)
            self._erase_at = self.clock + _REPEAT_EVERY

"""A person at the window, as events on pygame's own queue."""

import math

from tuple_out_cli.games.fort_boyard.engine import Phase
from tuple_out_cli.games.fort_boyard.screen.window.canvas import HEIGHT, WIDTH
from tuple_out_cli.games.fort_boyard.screen.window.indoors import SUBMIT
from tuple_out_cli.games.fort_boyard.screen.window.outdoors import (
    FinalScene,
)
from tuple_out_cli.games.fort_boyard.screen.window.scene import GO_ON
from tuple_out_cli.games.fort_boyard.screen.window.window import pygame

SPECIAL_KEYS = {"\n": pygame.K_RETURN, "\t": pygame.K_TAB, "\b": pygame.K_BACKSPACE}


class Hands:
    """A mouse and a keyboard. A script uses them, and yields to let a frame pass."""

    def __init__(self, window):
        self.window = window

    @property
    def scene(self):
        return self.window.scene

    def press(self, key, letter=""):
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, unicode=letter, mod=0))
        if letter:
            pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=letter))
        pygame.event.post(pygame.Event(pygame.KEYUP, key=key))

    def type(self, text):
        for letter in text:
            if letter in SPECIAL_KEYS:
                self.press(SPECIAL_KEYS[letter])
            else:
                self.press(ord(letter.lower()), letter)

    def click(self, *values):
        """Click the last button with each value, which is the one in the picture if any is."""
        for value in values:
            buttons = [*self.scene.fixtures, *self.scene.buttons]
            left, top, width, height = [each for each in buttons if each.value == value][-1].box
            self.click_at(left + min(width / 2, 8), top + height / 2)

    def click_at(self, x, y):
        across, down = pygame.display.get_surface().size
        scale = min(across / WIDTH, down / HEIGHT)
        at = (across / 2 + (x - WIDTH / 2) * scale, down / 2 + (y - HEIGHT / 2) * scale)
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=at))
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            pygame.event.post(pygame.Event(kind, pos=at, button=pygame.BUTTON_LEFT))

    def resize(self, size):
        pygame.display.set_mode(size, pygame.RESIZABLE)

    def close(self):
        pygame.event.post(pygame.Event(pygame.QUIT))

    def choose(self, by_mouse, button, keys):
        """Click the button, or type the keys that do the same."""
        if by_mouse:
            self.click(button)
        else:
            self.type(keys)

    def settle(self, by_mouse=False):
        """Skip any animation."""
        if not self.window.is_animating:
            return
        if by_mouse:
            self.click_at(300, 200)
        else:
            self.type(" ")
        yield
        assert not self.window.is_animating

    def answer(self, answer, by_mouse):
        if not self.scene.takes_text:
            self.choose(by_mouse, button=answer, keys=answer[0])
        elif by_mouse:
            self.click(*answer, SUBMIT)
        else:
            self.type(answer + "\n")

    def play(self, player, by_mouse, until=FinalScene, moves=math.inf):
        """Play on until a kind of scene is reached, or so many moves are made."""
        while not isinstance(self.scene, until) and moves:
            yield from self.settle(by_mouse)
            view = getattr(self.scene, "view", None)
            if view is None or (view.phase is Phase.ANSWER and view.board.won is not None):
                self.choose(by_mouse, button=GO_ON, keys=" ")
            else:
                self.answer(player(view), by_mouse)
                moves -= 1
            yield

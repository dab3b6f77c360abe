"""When the next frame is due: soon while something happens, and seldom while the game waits."""

from collections.abc import Callable
from time import process_time

import pygame

FRAMES_A_SECOND = 60
IDLE_FRAMES_A_SECOND = 15
IDLE_SHARE = 0.05  # of a core, for drawing: a large window or a slow machine gets fewer frames
_LONGEST_STEP = 0.1  # of an animation, so that a stall does not make it be missed
_LONGEST_REST = 0.5
_NEWEST_WEIGHT = 0.2  # some systems count CPU time in ticks that are longer than a frame


class Pacer:
    def __init__(self, tick: Callable[[int], int], cpu: Callable[[], float] = process_time) -> None:
        """`tick` waits as `pygame.Clock.tick` does."""
        self._tick, self._cpu = tick, cpu
        self._woke_at, self._frame_cost = cpu(), 0.0

    def wait(self, is_idle: bool) -> float:
        """Wait for the next frame, which any event brings on, and give the seconds that passed."""
        self._frame_cost += _NEWEST_WEIGHT * (self._cpu() - self._woke_at - self._frame_cost)
        rest = min(max(1 / IDLE_FRAMES_A_SECOND, self._frame_cost / IDLE_SHARE), _LONGEST_REST)
        passed = self._step()
        # Not `pygame.event.wait`, which wakes a thousand times a second to look.
        while is_idle and passed < rest - 0.5 / FRAMES_A_SECOND and not pygame.event.peek():
            passed += self._step()
        self._woke_at = self._cpu()
        return passed

    def _step(self) -> float:
        return min(self._tick(FRAMES_A_SECOND) / 1000, _LONGEST_STEP)

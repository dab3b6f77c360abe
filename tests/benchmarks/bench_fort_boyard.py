"""What a frame of the window costs, against the budget of 60 a second, and what waiting costs."""

import os
import time
from contextlib import suppress

from tests.benchmarks.measure import report
from tuple_out_cli.core.errors import PlayerQuit

FRAMES = 12  # of each part of each scene
IDLE_SCENES = ("title", "form", "doors", "riddle", "won")
SETTLING, WATCHED = 1.5, 2.0  # seconds


def frame_cost(window, scene, ages):
    """Mean CPU seconds a frame in the best of three passes: the first also paints."""
    passes = []
    for _ in range(3):
        start = time.process_time()
        for window.age in ages:
            window.clock += 1 / 60
            window.draw(scene)
        passes.append(time.process_time() - start)
    return min(passes) / len(ages)


def idle_share(window, scene):
    """The percentage of a core that the window's own loop takes, while nobody touches it."""
    wait, marks = window.wait_for_frame, []

    def watched_wait():
        if not marks and window.age > scene.seconds + SETTLING:
            marks.extend((time.process_time(), time.perf_counter()))
        elif marks and time.perf_counter() > marks[1] + WATCHED:
            raise PlayerQuit
        return wait()

    window.scene, window.wait_for_frame = None, watched_wait
    with suppress(PlayerQuit):
        window.play(scene)
    del window.wait_for_frame
    return 100 * (time.process_time() - marks[0]) / (time.perf_counter() - marks[1])


def main():
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    from tests.games.fort_boyard.scenes import every_scene
    from tuple_out_cli.games.fort_boyard.screen.window.outdoors import FormScene, TitleScene
    from tuple_out_cli.games.fort_boyard.screen.window.window import (
        FRAMES_A_SECOND,
        WIPE_SECONDS,
        Window,
        pygame,
    )

    shares = [frame / FRAMES for frame in range(FRAMES)]
    for size, limit in (((960, 600), 50), ((1920, 1080), None)):  # the first is how it opens
        window = Window()
        pygame.display.set_mode(size, pygame.RESIZABLE)
        costs, firsts = {}, {}
        for name, scene in every_scene().items():
            start = time.process_time()
            window.draw(scene)
            firsts[name] = time.process_time() - start
            window.scene = None
            window.enter(FormScene(3) if name == "title" else TitleScene())
            window.enter(scene)
            parts = {
                f"{name}, under clouds": [(share - 1) * WIPE_SECONDS for share in shares],
                f"{name}, animating": [share * scene.seconds for share in shares],
                name: [scene.seconds] * FRAMES,
            }
            costs |= {part: frame_cost(window, scene, ages) for part, ages in parts.items()}
        scenes = every_scene()
        idle = {name: idle_share(window, scenes[name]) for name in IDLE_SCENES}
        window.close()
        slowest, where = max(costs, key=costs.get), "{}x{}".format(*size)
        share = 100 * costs[slowest] * FRAMES_A_SECOND
        report(f"{where}: slowest frame ({slowest})", share, "% of a frame", at_most=limit)
        report(f"{where}: slowest first painting", 1000 * max(firsts.values()), " ms")
        busiest = max(idle, key=idle.get)
        report(f"{where}: idle window ({busiest})", idle[busiest], "% of a core", at_most=10)

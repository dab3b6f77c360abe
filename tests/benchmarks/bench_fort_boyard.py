"""What a frame of the window costs, against the budget of 60 frames a second."""

import os
import time

from tests.benchmarks.measure import report

FRAMES = 12  # of each part of each scene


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


def main():
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    from tests.games.fort_boyard.scenes import every_scene
    from tuple_out_cli.screens.fort_boyard.window.form import FormScene
    from tuple_out_cli.screens.fort_boyard.window.outdoors import TitleScene
    from tuple_out_cli.screens.fort_boyard.window.window import (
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
            window.enter(FormScene() if name == "title" else TitleScene())
            window.enter(scene)
            parts = {
                f"{name}, under clouds": [(share - 1) * WIPE_SECONDS for share in shares],
                f"{name}, animating": [share * scene.seconds for share in shares],
                name: [scene.seconds] * FRAMES,
            }
            costs |= {part: frame_cost(window, scene, ages) for part, ages in parts.items()}
        window.close()
        slowest, where = max(costs, key=costs.get), "{}x{}".format(*size)
        share = 100 * costs[slowest] * FRAMES_A_SECOND
        report(f"{where}: slowest frame ({slowest})", share, "% of a frame", at_most=limit)
        report(f"{where}: slowest first painting", 1000 * max(firsts.values()), " ms")

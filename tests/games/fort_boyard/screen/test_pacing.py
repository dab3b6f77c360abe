import pytest

from tuple_out_cli.games.fort_boyard.screen.window.window import IDLE_SHARE, Pacer, pygame


@pytest.fixture(autouse=True)
def _empty_queue(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    pygame.event.clear()
    yield
    pygame.quit()


def settled_wait(frame_cost, is_idle):
    """The wait after some frames of this cost, on clocks that are only counted."""
    cpu = [0.0]
    pacer = Pacer(lambda rate: 1000 / rate, lambda: cpu[0])
    for _ in range(40):
        cpu[0] += frame_cost
        waited = pacer.wait(is_idle)
    return waited


def test_an_idle_window_draws_less_often_the_more_a_frame_costs():
    assert settled_wait(0.001, True) == pytest.approx(1 / 15)
    assert 0.01 / settled_wait(0.01, True) == pytest.approx(IDLE_SHARE)
    assert settled_wait(1, True) == pytest.approx(0.5)


def test_an_animation_or_an_event_gets_the_next_frame():
    assert settled_wait(0.01, False) == pytest.approx(1 / 60)
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_a))
    assert settled_wait(0.01, True) == pytest.approx(1 / 60)
    assert pygame.event.poll().key == pygame.K_a

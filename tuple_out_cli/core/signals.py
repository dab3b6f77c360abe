"""The signals that ask a program to end."""

import signal


def stop_signals() -> list[signal.Signals]:
    """Less any that the caller had ignored, as nohup does."""
    known = (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP"))
    return [number for number in known if number and signal.getsignal(number) != signal.SIG_IGN]

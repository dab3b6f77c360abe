"""The faces that a player rolled, beside what fair dice would give."""

from tuple_out_cli.games.tuple_out.record import TurnStatistics
from tuple_out_cli.ui.terminal import Part, Terminal, show_table

_FACES_SHOWN = 20


def show_figures(terminal: Terminal, figures: TurnStatistics) -> None:
    faces = sorted(figures.faces, key=lambda face: -face.expected)[:_FACES_SHOWN]
    if not faces:
        return
    most = max(face.rolled for face in faces) or 1
    rows: list[list[Part]] = []
    for face in sorted(faces, key=lambda face: face.face):
        rows.append([str(face.face), f"{face.rolled:,}", f"{face.expected:,.1f}"])
        if not terminal.plain:
            rows[-1].append(terminal.bar(face.rolled / most, terminal.width // 3, "cyan"))
    left_out = len(figures.faces) - len(faces)
    terminal.heading("Faces rolled", note=f"{left_out} more in JSON" if left_out else "")
    show_table(terminal, ["Face", "Rolled", "Fair dice", ""][: len(rows[0])], rows, left=())

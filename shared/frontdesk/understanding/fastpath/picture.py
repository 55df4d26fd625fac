"""Draws an evaluation as SVG: the curve of misroutes against escalations, above the confusion matrix."""

import math
from collections import Counter
from collections.abc import Iterator
from html import escape

from frontdesk.understanding.fastpath.evaluation import Evaluation

LEFT, TOP, WIDTH, HEIGHT = 70, 50, 520, 260
MATRIX_TOP = 400
CELL = 26
LETTER = 7
BLUE, RED = "#1d5fb8", "#c2410c"


def draw(evaluation: Evaluation) -> str:
    rows = [*evaluation.flows, "out of scope"]
    margin = 30 + LETTER * max(map(len, rows))
    width = max(LEFT + WIDTH + 60, 2 * margin + CELL * len(evaluation.flows))
    height = MATRIX_TOP + margin + CELL * len(rows) + 20
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" role="img">',
            "<title>Misroutes against escalations, and the confusion matrix</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            *_curve(evaluation),
            *_matrix(evaluation, margin),
            "</svg>\n",
        ]
    )


def _text(x: float, y: float, text: str, anchor: str = "middle", *, turn: int = 0, bold: bool = False) -> str:
    style = f'text-anchor="{anchor}" font-weight="{"bold" if bold else "normal"}"'
    return f'<text transform="translate({x:.0f} {y:.0f}) rotate({turn})" {style}>{escape(text)}</text>'


def _curve(evaluation: Evaluation) -> Iterator[str]:
    points, total = evaluation.curve(), len(evaluation.results)
    highest = 5 * max(1, math.ceil(20 * points[0].misroutes / total))
    yield _text(20, 25, "Misroutes against escalations, by threshold", "start", bold=True)
    for step in range(6):
        across, up = LEFT + WIDTH * step / 5, TOP + HEIGHT * (1 - step / 5)
        yield f'<path d="M{LEFT} {up:.0f}h{WIDTH}M{across:.0f} {TOP}v{HEIGHT}" stroke="#ddd"/>'
        yield _text(LEFT - 8, up + 4, f"{highest * step // 5}%", "end")
        yield _text(across, TOP + HEIGHT + 18, f"{20 * step}%")
    yield _text(LEFT + WIDTH / 2, TOP + HEIGHT + 40, "Escalations, of all messages")
    yield _text(22, TOP + HEIGHT / 2, "Misroutes, of all messages", turn=-90)

    places = [
        (LEFT + WIDTH * point.escalations / total, TOP + HEIGHT * (1 - 100 * point.misroutes / total / highest))
        for point in points
    ]
    line = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
    yield f'<polyline points="{line}" fill="none" stroke="{BLUE}" stroke-width="2"/>'
    labelled = (-100.0, -100.0)
    for point, (x, y) in zip(points, places, strict=True):
        yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{BLUE}"><title>{point.threshold:.2f}</title></circle>'
        if math.dist(labelled, (x, y)) > 34:
            labelled = (x, y)
            yield _text(x + 5, y - 7, f"{point.threshold:.2f}", "start")


def _matrix(evaluation: Evaluation, margin: int) -> Iterator[str]:
    counts, top = evaluation.confusions, MATRIX_TOP + margin
    totals = Counter(result.flow for result in evaluation.results)
    yield _text(20, MATRIX_TOP, "Confusion matrix: labels down, predictions across", "start", bold=True)
    for column, flow in enumerate(evaluation.flows):
        yield _text(margin + CELL * (column + 0.5), top - 6, flow, "start", turn=-60)
    for row, flow in enumerate([*evaluation.flows, ""]):
        y = top + CELL * row
        yield _text(margin - 8, y + 17, flow or "out of scope", "end")
        yield f'<path d="M{margin} {y + CELL}h{CELL * len(evaluation.flows)}" stroke="#ddd"/>'
        for column, predicted in enumerate(evaluation.flows):
            if count := counts[flow, predicted]:
                x, shade = margin + CELL * column, 0.12 + 0.4 * count / totals[flow]
                fill = f'fill="{BLUE if predicted == flow else RED}" fill-opacity="{shade:.2f}"'
                yield f'<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" {fill}/>'
                yield _text(x + CELL / 2, y + 17, str(count))

"""Draws boxes, with arrows between them, as SVG."""

from typing import NamedTuple

from validator.engine.model.wording import shorten
from validator.report.html.shell import text

_WIDTH, _HEIGHT = 104, 42  # of a box
_GAP_X, _GAP_Y = 12, 30
_PER_ROW = 4


class _Point(NamedTuple):
    x: float
    y: float


class Box(NamedTuple):
    title: str
    detail: str
    kind: str
    after: tuple[int, ...]  # the boxes that have an arrow to this one


def svg(label: str, boxes: list[Box]) -> str:
    rows = _rows(boxes)
    width = max(map(len, rows)) * (_WIDTH + _GAP_X) + 4
    centres: dict[int, _Point] = {}
    for number, row in enumerate(rows):
        # Each box goes near those that lead to it, so that few arrows cross.
        row.sort(key=lambda at: _mean([centres[other].x for other in boxes[at].after if other in centres]))
        for column, at in enumerate(row):
            x = width / 2 + (column - (len(row) - 1) / 2) * (_WIDTH + _GAP_X)
            centres[at] = _Point(x, y=number * (_HEIGHT + _GAP_Y) + _HEIGHT / 2 + 2)
    arrows = [
        _arrow(centres[other], centres[at], list(centres.values()))
        for at, box in enumerate(boxes)
        for other in box.after
        if other != at
    ]
    height = len(rows) * (_HEIGHT + _GAP_Y) - _GAP_Y + 4
    summary = "; ".join(f"{box.title}: {box.detail}" for box in boxes)
    return (
        f'<svg role="img" aria-label="{label}. {text(summary)}" viewBox="0 0 {width} {height}" width="{width}">'
        f"{''.join(arrows)}{''.join(_box(box, *centres[at]) for at, box in enumerate(boxes))}</svg>"
    )


def _mean(numbers: list[float]) -> float:
    return sum(numbers) / max(len(numbers), 1)


def _rows(boxes: list[Box]) -> list[list[int]]:
    waiting, rows = list(range(len(boxes))), []
    while waiting:
        ready = [at for at in waiting if not any(other in waiting and other != at for other in boxes[at].after)]
        rows.append((ready or waiting[:1])[:_PER_ROW])  # in a cycle, any box may go first
        waiting = [at for at in waiting if at not in rows[-1]]
    return rows


def _arrow(start: _Point, end: _Point, centres: list[_Point]) -> str:
    """On its way it goes between the boxes of other rows, so that it never seems to end at one of them."""
    way = 1 if end.y > start.y else -1
    reach, bend = way * _HEIGHT / 2, way * _GAP_Y * 0.7
    x, y = start.x, start.y + reach
    path = f"M{x:g} {y:g}"
    for row in sorted({row for _, row in centres if min(start.y, end.y) < row < max(start.y, end.y)})[::way]:
        gaps = [column + side * (_WIDTH + _GAP_X) / 2 for column, at in centres if at == row for side in (-1, 1)]
        gap = min(gaps, key=lambda gap: abs(gap - (start.x + end.x) / 2))
        path += f"C{x:g} {y + bend:g} {gap:g} {row - reach - bend:g} {gap:g} {row - reach:g}V{row + reach:g}"
        x, y = gap, row + reach
    tip = end.y - reach - way
    path += f"C{x:g} {y + bend:g} {end.x:g} {tip - bend:g} {end.x:g} {tip:g}"
    return f'<path class="edge" d="{path}m-3 {-5 * way}l3 {5 * way} 3 {-5 * way}"/>'


def _box(box: Box, x: float, y: float) -> str:
    return (
        f'<g class="box {box.kind}" transform="translate({x:g} {y:g})">'
        f"<title>{text(box.title)}: {text(box.detail)}</title>"
        f'<rect x="{-_WIDTH / 2:g}" y="{-_HEIGHT / 2:g}" width="{_WIDTH}" height="{_HEIGHT}" rx="7"/>'
        f'<text y="-3">{text(shorten(box.title, 13))}</text><text class="detail" y="13">{text(box.detail)}</text></g>'
    )

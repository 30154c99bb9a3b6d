"""An SVG bar chart of Weft's speed-up over the best peer of each row."""

import math
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape

from .results import PARTS, Results, RowResult, geometric_means
from .tables import title_of

WIDTH, LEFT, RIGHT = 820, 235, 150
TOP, BOTTOM, ROW_HEIGHT = 78, 14, 16
FASTER, SLOWER, INK, FAINT, GRID = "#2563a8", "#c2571a", "#1f2328", "#59636e", "#dde1e6"
PEER_NAMES = {"compiled": "compiled PyTorch"}


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


class Scale:
    """Logarithmic, so that twice as fast and half as fast are bars of one length."""

    def __init__(self, ratios: Sequence[float]) -> None:
        self.low = min(math.floor(math.log2(min(ratios))), 0)
        self.high = max(math.ceil(math.log2(max(ratios))), 1)

    def x(self, ratio: float) -> float:
        share = (math.log2(ratio) - self.low) / (self.high - self.low)
        return LEFT + share * (WIDTH - LEFT - RIGHT)


def grid(scale: Scale, height: int) -> Iterator[str]:
    for power in range(scale.low, scale.high + 1):
        x, colour = scale.x(2**power), FAINT if power == 0 else GRID
        yield f'<path d="M{x:.1f} {TOP - 4}V{height - BOTTOM}" stroke="{colour}"/>'
        yield text(x, TOP - 9, f"{2**power:g}x", f'text-anchor="middle" fill="{FAINT}"')


def bar(row: RowResult, top: int, scale: Scale) -> Iterator[str]:
    ratio, peer = row["ratio_to_best_peer"], row["best_peer"]
    left, right = sorted((scale.x(1), scale.x(ratio)))
    baseline = top + ROW_HEIGHT - 4.5
    yield text(LEFT - 10, baseline, row["name"], 'text-anchor="end"')
    yield (
        f'<rect x="{left:.1f}" y="{top + 2}" width="{max(right - left, 1):.1f}"'
        f' height="{ROW_HEIGHT - 4}" fill="{FASTER if round(ratio, 2) >= 1 else SLOWER}"/>'
    )
    yield text(right + 5, baseline, f"{ratio:.2f}x {PEER_NAMES.get(peer, peer)}")


def heading(title: str, mean: float | None, top: int) -> Iterator[str]:
    """Takes two rows, and hides the grid behind them."""
    words = f"{title}: geometric mean {mean:.2f}x" if mean else title
    yield f'<rect y="{top}" width="{WIDTH}" height="{2 * ROW_HEIGHT}" fill="white"/>'
    yield text(16, top + 1.6 * ROW_HEIGHT, words, 'font-weight="bold"')


def svg(results: Results) -> str:
    """Of the last run, which on the CPU has the most threads."""
    rows = [row for run in results["runs"][-1:] for row in run["rows"] if "best_peer" in row]
    if not rows:
        raise ValueError("no row has a peer to compare with")
    run = results["runs"][-1]
    rows.sort(key=lambda row: -row["ratio_to_best_peer"])
    scale = Scale([row["ratio_to_best_peer"] for row in rows])
    bars: list[str] = []
    top = TOP
    for name, kinds in PARTS.items():
        if part := [row for row in rows if row["kind"] in kinds]:
            bars += heading(name, geometric_means(part, kinds[0]).get("the best peer"), top)
            top += 2 * ROW_HEIGHT
            for row in part:
                bars += bar(row, top, scale)
                top += ROW_HEIGHT
    height = top + BOTTOM
    title = "Weft's speed-up over the fastest peer of each workload"
    subtitle = f"{title_of(results, run)}; 2^{results['power']} elements"

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}"'
        f' height="{height}" font-family="sans-serif" font-size="12" fill="{INK}" role="img">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        text(16, 26, title, 'font-size="16" font-weight="bold"'),
        text(16, 45, subtitle, f'fill="{FAINT}"'),
        *grid(scale, height),
    ]
    return "\n".join([*parts, *bars, "</svg>\n"])

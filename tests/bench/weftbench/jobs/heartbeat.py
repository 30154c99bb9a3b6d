"""examples/heartbeat: the beats of a signal, and six figures of the intervals between them."""

from typing import Any

import weft

from ..abi import sliding_window
from ..inputs import Input, formula_of_position
from ..work import Work, cupy_fused

RATE = 360
LAG, WIDTH, REACH = RATE // 50, RATE // 8, RATE // 4

SQUARED_CHANGE = weft.Expr("(a - b) * (a - b)", "ab")
IS_BURST = weft.Expr(f"(at == {REACH}) & (energy > 0.1 * peak)", ["at", "energy", "peak"])
HEIGHT = weft.Expr("abs(a - b)", "ab")
MILLISECONDS = weft.Expr(f"a * 1000 / {RATE}", "a")


def in_weft(_: weft.Device, signal: weft.Array) -> tuple[weft.Array, weft.Array]:
    slopes = SQUARED_CHANGE(signal[LAG:], signal[:-LAG])
    energy = weft.reduce("sum", sliding_window(slopes, WIDTH - LAG), 1)
    highest_at = weft.reduce("argmax", sliding_window(energy, 2 * REACH + 1), 1)
    is_burst = IS_BURST(highest_at, energy[REACH:-REACH], weft.quantile(energy, [0.95]))
    starts = weft.apply("add", weft.nonzero(is_burst, flat=True), REACH)

    bursts = weft.take(sliding_window(signal, WIDTH), starts)
    heights = HEIGHT(bursts, weft.reduce("mean", bursts, 1, keepdims=True))
    beats = weft.apply("add", starts, weft.reduce("argmax", heights, 1))

    intervals = MILLISECONDS(weft.diff(beats))
    figures = [weft.reduce(name, intervals) for name in ("mean", "min", "max", "std")]
    mean_square = weft.reduce("mean", SQUARED_CHANGE(intervals[1:], intervals[:-1]))
    figures += [weft.quantile(intervals, [0.5])[0], weft.apply("sqrt", mean_square)]
    return beats, weft.stack(figures)


def squared_change(_: Any, a: Any, b: Any) -> Any:
    return (a - b) * (a - b)


def in_arrays(xp: Any, signal: Any, change: Any = squared_change) -> tuple[Any, Any]:
    windows = xp.lib.stride_tricks.sliding_window_view
    energy = windows(change(xp, signal[LAG:], signal[:-LAG]), WIDTH - LAG).sum(axis=1)
    # An argmax would copy the windows. The maximum differs only on ties, and noise leaves none.
    highest = windows(energy, 2 * REACH + 1).max(axis=1)
    middle = energy[REACH:-REACH]
    starts = (
        xp.flatnonzero((middle == highest) & (middle > 0.1 * xp.quantile(energy, 0.95))) + REACH
    )

    bursts = signal[starts[:, None] + xp.arange(WIDTH)]
    beats = starts + abs(bursts - bursts.mean(axis=1, keepdims=True)).argmax(axis=1)

    intervals = xp.diff(beats) * 1000 / RATE
    figures = [intervals.mean(), intervals.min(), intervals.max(), intervals.std()]
    mean_square = change(xp, intervals[1:], intervals[:-1]).mean()
    return beats, xp.stack([*figures, xp.median(intervals), xp.sqrt(mean_square)])


def heartbeat(n: int) -> Work:
    """n / 16 samples: noise, and a spike about every 300."""
    spikes = formula_of_position("0.05 * u + exp(-square((i + 20 * sin(i / 999)) % 300 - 150) / 9)")
    fused_change = cupy_fused(squared_change)
    return Work(
        [Input((n // 16,), "float64", spikes)],
        in_weft,
        in_arrays,
        cupy=lambda cupy, signal: in_arrays(cupy, signal, fused_change),
    )

"""examples/ticks: trades and quotes cleaned, sorted, cut into bars, averaged and joined."""

import math
from typing import Any

import weft

from ..inputs import Input, below, between, formula_of_position
from ..work import Work
from ..workloads.scans import run_offsets, solve_recurrence

BAR_LENGTH = 60_000
NEWEST_WEIGHT = 0.2
SYMBOL_LIMIT, TIME_LIMIT = 2**20, 2**43

HAS_KEY = f"(s >= 0) & (s < {SYMBOL_LIMIT}) & (t >= 0) & (t < {TIME_LIMIT})"
IS_TRADE = weft.Expr(f"{HAS_KEY} & (a > 0) & (b > 0) & isfinite(a * b)", "stab")
IS_QUOTE = weft.Expr(f"{HAS_KEY} & (a > 0) & (a <= b) & isfinite(b)", "stab")
KEY = weft.Expr(f"s * {TIME_LIMIT} + t", "st")
START = weft.Expr(f"t - t % {BAR_LENGTH}", "t")
MIDDLE = weft.Expr("(a + b) / 2", "ab")


def cleaned_in_weft(is_valid: weft.Expr, table: tuple[weft.Array, ...]) -> list[weft.Array]:
    kept = weft.nonzero(is_valid(*table), flat=True)
    rows = weft.take(kept, weft.argsort(weft.take(KEY(*table[:2]), kept)))
    return [weft.take(column, rows) for column in table]


def in_weft(device: weft.Device, *columns: weft.Array) -> tuple[weft.Array, ...]:
    symbols, times, prices, sizes = cleaned_in_weft(IS_TRADE, columns[:4])
    quoted, quote_times, bids, asks = cleaned_in_weft(IS_QUOTE, columns[4:])

    starts = START(times)
    offsets = weft.run_length_encode(KEY(symbols, starts))[2]
    symbol, start, opening = (weft.take(x, offsets[:-1]) for x in (symbols, starts, prices))
    close = weft.take(prices, weft.apply("subtract", offsets[1:], 1))
    high, low = (weft.segmented_reduce(name, prices, offsets) for name in ("max", "min"))
    volume = weft.segmented_reduce("sum", sizes, offsets)
    value = weft.segmented_reduce("sum", weft.apply("multiply", prices, sizes), offsets)
    vwap = weft.apply("divide", value, volume)

    is_first = weft.apply("not_equal", weft.adjacent_difference(weft.apply("add", symbol, 1)), 0)
    weight = weft.where(is_first, 1.0, NEWEST_WEIGHT)
    factor, term = weft.apply("subtract", 1, weight), weft.apply("multiply", weight, close)
    average = weft.linear_scan(factor, term)

    ends = KEY(symbol, weft.apply("add", start, BAR_LENGTH - 1))
    latest = weft.searchsorted(KEY(quoted, quote_times), ends, "right")
    quoted = weft.concat([device.full([1], -1, "int64"), quoted])
    middles = weft.concat([device.zeros([1], "float64"), MIDDLE(bids, asks)])
    is_known = weft.apply("equal", weft.take(quoted, latest), symbol)
    mid = weft.where(is_known, weft.take(middles, latest), math.nan)
    return symbol, start, opening, high, low, close, volume, vwap, average, mid


def cleaned(xp: Any, is_valid: Any, table: tuple[Any, ...]) -> list[Any]:
    symbols, times = table[:2]
    has_key = (symbols >= 0) & (symbols < SYMBOL_LIMIT) & (times >= 0) & (times < TIME_LIMIT)
    kept = xp.flatnonzero(is_valid & has_key)
    rows = kept[xp.argsort((symbols * TIME_LIMIT + times)[kept], kind="stable")]
    return [column[rows] for column in table]


def extremes(xp: Any, prices: Any, offsets: Any) -> tuple[Any, Any]:
    first = offsets[:-1]
    if xp.__name__ == "numpy":
        return xp.maximum.reduceat(prices, first), xp.minimum.reduceat(prices, first)
    # CuPy has reduceat only for sums.
    bars = xp.searchsorted(offsets, xp.arange(prices.size), "right") - 1
    high, low = prices[first], prices[first]
    xp.maximum.at(high, bars, prices)
    xp.minimum.at(low, bars, prices)
    return high, low


def in_arrays(xp: Any, *columns: Any) -> tuple[Any, ...]:
    prices, sizes, bids, asks = *columns[2:4], *columns[6:]
    is_trade = (prices > 0) & (sizes > 0) & xp.isfinite(prices * sizes)
    is_quote = (bids > 0) & (bids <= asks) & xp.isfinite(asks)
    symbols, times, prices, sizes = cleaned(xp, is_trade, columns[:4])
    quoted, quote_times, bids, asks = cleaned(xp, is_quote, columns[4:])

    starts = times - times % BAR_LENGTH
    offsets = run_offsets(xp, symbols * TIME_LIMIT + starts)
    first = offsets[:-1]
    symbol, start, opening = symbols[first], starts[first], prices[first]
    close = prices[offsets[1:] - 1]
    high, low = extremes(xp, prices, offsets)
    volume = xp.add.reduceat(sizes, first)
    vwap = xp.add.reduceat(prices * sizes, first) / volume

    weight = xp.where(xp.diff(symbol, prepend=-1) != 0, 1.0, NEWEST_WEIGHT)
    average = solve_recurrence(1 - weight, weight * close)

    ends = symbol * TIME_LIMIT + start + (BAR_LENGTH - 1)
    latest = xp.searchsorted(quoted * TIME_LIMIT + quote_times, ends, "right") - 1
    is_known = (latest >= 0) & (quoted[latest] == symbol)
    mid = xp.where(is_known, ((bids + asks) / 2)[latest], math.nan)
    return symbol, start, opening, high, low, close, volume, vwap, average, mid


def ticks(n: int) -> Work:
    """n / 16 trades and as many quotes in one day, about 40 to a bar. One in 50 is invalid."""
    shape = (n // 16,)
    symbols = Input(shape, "int64", below(n // 2**18 + 2))
    times = Input(shape, "int64", formula_of_position("1.7e12 + u * 390 * 60000"))
    prices = Input(shape, "float64", formula_of_position("where(u < 0.02, -1, 90 + 10 * u)"))
    sizes, asks = (Input(shape, "float64", between(low, low + 10)) for low in (1, 100))
    # CuPy takes sums of segments as differences of one running sum, which costs it some digits.
    inputs = [symbols, times, prices, sizes, symbols, times, prices, asks]
    return Work(inputs, in_weft, in_arrays, tolerance=1e-6)

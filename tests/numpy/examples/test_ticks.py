"""The tick data example, against the same job done one row at a time."""

import itertools
import math

import numpy as np
import pytest

from programs import figures_of, refusal_of

MINUTE = 60_000
MORNING = 1_700_000_000_000
COLUMNS = ["symbol", "start", "open", "high", "low", "close", "volume", "vwap", "average", "mid"]


def make_tables(rng, trade_count, quote_count):
    """Unsorted rows, some with faults. Coarse times give ties, and rows on the edges of bars."""

    def table(count, symbols, **columns):
        time = MORNING + 5000 * rng.integers(0, 400, count) - rng.integers(0, 2, count)
        columns |= {"symbol": rng.choice(symbols, count).astype(np.int32), "time": time}
        for name, column in columns.items():
            faults = [np.nan, np.inf, 0, -1] if column.dtype.kind == "f" else [-1]
            faults += {"symbol": [2**20], "time": [2**43]}.get(name, [])
            spoiled = rng.random(count) < 0.02
            column[spoiled] = rng.choice(faults, spoiled.sum())
        return columns

    price, bid = rng.uniform(90, 110, trade_count), rng.uniform(90, 110, quote_count)
    size, ask = rng.integers(0, 500, trade_count), bid + rng.uniform(-0.01, 0.2, quote_count)
    return {
        "trades": table(trade_count, [0, 1, 7, 8, 2**20 - 1], price=price, size=size),
        "quotes": table(quote_count, [1, 5, 7, 2**20 - 1], bid=bid, ask=ask),
    }


def save(tables, folder):
    for table, columns in tables.items():
        (folder / table).mkdir()
        for name, column in columns.items():
            np.save(folder / table / f"{name}.npy", column)


def rows_of(table, names, is_valid):
    rows = zip(*(table[name].tolist() for name in ["symbol", "time", *names]), strict=True)
    kept = [row for row in rows if 0 <= row[0] < 2**20 and 0 <= row[1] < 2**43]
    return sorted((row for row in kept if is_valid(*row[2:])), key=lambda row: row[:2])


def bars_of(trades, quotes):
    averages = {}
    for (symbol, minute), rows in itertools.groupby(trades, lambda row: (row[0], row[1] // MINUTE)):
        _, _, price, size = np.array(list(rows)).T
        averages[symbol] = 0.8 * averages.get(symbol, price[-1]) + 0.2 * price[-1]
        known = [row for row in quotes if row[0] == symbol and row[1] < (minute + 1) * MINUTE]
        mid = np.mean(known[-1][2:]) if known else np.nan
        prices = price[0], price.max(), price.min(), price[-1]
        vwap = np.average(price, weights=size)
        yield symbol, minute * MINUTE, *prices, size.sum(), vwap, averages[symbol], mid


@pytest.mark.parametrize("counts", [(100_000, 5000), (300, 40), (50, 0), (0, 50)])
def test_bars(tmp_path, rng, counts):
    tables = make_tables(rng, *counts)
    save(tables, tmp_path)
    trades = rows_of(tables["trades"], ["price", "size"], lambda p, s: 0 < p < math.inf and s > 0)
    quotes = rows_of(tables["quotes"], ["bid", "ask"], lambda bid, ask: 0 < bid <= ask < math.inf)
    bars = np.array(list(bars_of(trades, quotes))).reshape(-1, len(COLUMNS))

    figures = figures_of("weft-ticks", tmp_path, tmp_path / "bars")
    assert figures == {"valid trades": len(trades), "valid quotes": len(quotes), "bars": len(bars)}
    for name, wanted in zip(COLUMNS, bars.T, strict=True):
        tolerance = 1e-12 if name in ("vwap", "average") else 0
        got = np.load(tmp_path / "bars" / f"{name}.npy")
        np.testing.assert_allclose(got, wanted, rtol=tolerance, err_msg=name)


def test_a_short_column_is_named(tmp_path, rng):
    tables = make_tables(rng, 10, 10)
    tables["quotes"]["ask"] = np.ones(1)
    save(tables, tmp_path)
    assert "quotes/ask.npy" in refusal_of("weft-ticks", tmp_path, tmp_path / "bars")

"""Calls that take scratch memory only to save time give the same results without it."""

import contextlib

import numpy as np
import pytest

import weft
from compare import assert_same
from programs import run_python


@contextlib.contextmanager
def room_for(device, nbytes):
    device.synchronize()
    device.pool_limit = device.pool_stats().in_use + nbytes
    try:
        yield
    finally:
        device.pool_limit = None


def results_as_room_grows(device, call, rooms):
    """The results of the calls that find memory enough. The last must."""
    results = []
    for room in rooms:
        try:
            with room_for(device, room):
                results.append(call())
        except weft.Error as error:
            if error.code != "out_of_memory" or room == rooms[-1]:
                raise
    return results


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_search_needs_no_tree_or_table(device, rng, side):
    keys = np.sort(rng.integers(0, 1 << 20, 100_000, np.int32))
    values = rng.integers(-9, (1 << 20) + 9, 1 << 22, np.int32)
    operands = weft.asarray(keys, device=device), weft.asarray(values, device=device)
    out = weft.zeros(values.shape, dtype="int64", device=device)
    with room_for(device, 0):
        weft.searchsorted(*operands, side, out=out)
    assert_same(
        np.asarray(out), np.searchsorted(keys, np.arange(-9, (1 << 20) + 9), side)[values + 9]
    )


def test_distinct_values_need_little_more_than_their_table(device, rng):
    """On a GPU, some of these rooms hold the table of 64 KiB and not the 8 KiB of its bits."""
    values = rng.choice(np.array([-32768, -1, 0, 77, 32767], np.int16), 1 << 17)
    x = weft.asarray(values, device=device)
    rooms = [*range(64 << 10, 80 << 10, 2 << 10), 64 << 20]
    for result in results_as_room_grows(device, lambda: np.asarray(weft.unique(x)), rooms):
        assert_same(result, np.unique(values))


FIRST_UNIQUE = """
import numpy as np, weft
device = weft.Device()
values = np.arange(30_000, dtype="float32") % 1000
x = weft.asarray(values, device=device)
device.synchronize()
device.pool_limit = device.pool_stats().in_use + {room}
assert (np.asarray(weft.unique_inverse(x).inverse_indices) == values).all()
"""


def test_distinct_values_need_no_more_memory_while_kernels_compile(device, tmp_path, monkeypatch):
    x = weft.asarray(np.arange(30_000, dtype="float32") % 1000, device=device)
    rooms = range(600_000, 3_000_000, 50_000)
    fitting = results_as_room_grows(device, lambda: weft.unique_inverse(x).values.size, rooms)
    assert 0 < len(fitting) < len(rooms)
    monkeypatch.setenv("WEFT_CACHE_DIR", str(tmp_path))
    run_python(FIRST_UNIQUE.format(room=rooms[-len(fitting)]))


def test_a_repeatable_sum_keeps_its_order_or_fails(device, rng):
    """A GPU could sort so few values in less memory than it takes for copies of the slots."""
    slots = 50_000
    values = weft.asarray(rng.standard_normal(40_000, np.float32), device=device)
    places = weft.asarray(rng.integers(0, 50, 40_000), device=device)

    def add():
        out = weft.zeros([slots], dtype="float32", device=device)
        weft.scatter("add", values, [places], out, repeatable=True)
        return np.asarray(out)

    wanted = add()
    for result in results_as_room_grows(device, add, [1 << power for power in range(17, 27)]):
        assert_same(result, wanted)

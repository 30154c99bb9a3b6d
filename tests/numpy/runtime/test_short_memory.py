"""Calls that take scratch memory only to save time give the same results without it."""

import contextlib

import numpy as np
import pytest

import weft
from compare import assert_same
from weft.library import lib

NO_LIMIT = 2**64 - 1


@contextlib.contextmanager
def room_for(device, nbytes):
    device.synchronize()
    lib.WeftDevice_SetPoolLimit(device, device.bytes_in_use + nbytes)
    try:
        yield
    finally:
        lib.WeftDevice_SetPoolLimit(device, NO_LIMIT)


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
    operands = device.array(keys), device.array(values)
    out = device.zeros(values.shape, "int64")
    with room_for(device, 0):
        weft.searchsorted(*operands, side, out)
    assert_same(out.numpy(), np.searchsorted(keys, np.arange(-9, (1 << 20) + 9), side)[values + 9])


def test_distinct_values_need_little_more_than_their_table(device, rng):
    """On a GPU, some of these rooms hold the table of 64 KiB and not the 8 KiB of its bits."""
    values = rng.choice(np.array([-32768, -1, 0, 77, 32767], np.int16), 1 << 17)
    x = device.array(values)
    rooms = [*range(64 << 10, 80 << 10, 2 << 10), 64 << 20]
    for result in results_as_room_grows(device, lambda: weft.unique(x).values.numpy(), rooms):
        assert_same(result, np.unique(values))


def test_a_repeatable_sum_keeps_its_order_or_fails(device, rng):
    """A GPU could sort so few values in less memory than it takes for copies of the slots."""
    slots = 50_000
    values = device.array(rng.standard_normal(40_000, np.float32))
    places = device.array(rng.integers(0, 50, 40_000))

    def add():
        out = device.zeros([slots], "float32")
        weft.scatter("add", values, [places], out, repeatable=True)
        return out.numpy()

    wanted = add()
    for result in results_as_room_grows(device, add, [1 << power for power in range(17, 27)]):
        assert_same(result, wanted)

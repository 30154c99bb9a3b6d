"""Elementwise calls on random shapes and views, and destinations that overlap their inputs."""

import itertools

import numpy as np
import pytest

import layouts
import reference
import samples
import weft
from compare import assert_agree, assert_same
from dtypes import DTYPES, cast
from layouts import pick


def check_binary(rng, device, op, a, b):
    layouts.check_both_forms(
        rng,
        device,
        lambda out: weft.apply(op, a.device, b.device, out=out),
        reference.apply(op, a.host, b.host),
    )


@pytest.mark.parametrize("case", range(300))
def test_binary(device, rng, case):
    shape = layouts.random_shape(rng)
    a, b = (layouts.random_operand(rng, device, pick(rng, DTYPES), shape) for _ in range(2))
    check_binary(rng, device, pick(rng, ["add", "multiply", "less", "remainder"]), a, b)


@pytest.mark.parametrize("case", range(150))
def test_copies(device, rng, case):
    shape = layouts.random_shape(rng)
    x = layouts.random_input(rng, device, pick(rng, DTYPES), shape)
    assert x.device.nbytes == x.host.nbytes
    assert_same(np.asarray(x.device), x.host)

    into = layouts.random_view(rng, device, pick(rng, [x.host.dtype, pick(rng, DTYPES)]), shape)
    into.device[...] = x.device
    into.assert_written(x.host)
    assert_same(np.asarray(x.device.astype(into.host.dtype)), cast(x.host, into.host.dtype))


@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "int64"])
@pytest.mark.parametrize("shape", layouts.LARGE_SHAPES, ids=str)
def test_large(device, rng, shape, dtype):
    a = layouts.random_view(rng, device, dtype, shape)
    check_binary(rng, device, "subtract", a, layouts.random_operand(rng, device, dtype, shape))


@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "float64"])
def test_every_alignment(device, rng, dtype):
    a, b, out = (layouts.twin(device, samples.ordinary(rng, dtype, 1100)) for _ in range(3))
    for i, k in itertools.product(range(16), repeat=2):
        j, length = int(rng.integers(16)), int(rng.integers(1000, 1080))
        x, y, into = a[i : i + length], b[j : j + length], out[k : k + length]
        weft.apply("subtract", x.device, y.device, out=into.device)
        into.assert_written(x.host - y.host)


def test_shapes_broadcast_or_are_refused(device, rng):
    shapes = [(), (0,), (1,), (3,), (2, 1), (2, 3), (3, 2), (0, 3), (4, 1, 3)]
    for left, right in itertools.product(shapes, repeat=2):
        a, b = samples.ordinary(rng, "int32", left), samples.ordinary(rng, "int32", right)
        assert_agree(
            lambda a=a, b=b: weft.apply("add", *samples.upload(device, a, b)),
            lambda a=a, b=b: a + b,
        )


def test_slices(device):
    x = layouts.twin(device, np.arange(7))
    bounds = [None, -100, -7, -2, 0, 1, 6, 7, 2**70]
    for key in itertools.starmap(slice, itertools.product(bounds, bounds, [1, 3, -1, -2, 9])):
        assert_same(np.asarray(x.device[key]), x.host[key])


def random_window(rng, square, extent):
    """A square part of a square, perhaps reversed or transposed."""
    starts = rng.integers(square.host.shape[0] - extent + 1, size=2).tolist()
    window = square[tuple(slice(start, start + extent) for start in starts)]
    flipped = window[tuple(slice(None, None, pick(rng, [1, 1, -1])) for _ in starts)]
    return flipped.transpose(pick(rng, [(0, 1), (0, 1), (1, 0)]))


@pytest.mark.parametrize("case", range(20))
@pytest.mark.parametrize("extent", [3, 64, 301, 1100])
@pytest.mark.parametrize("name", ["assign", "subtract", "row", "roll", "concat", "sum"])
def test_overlap(device, rng, name, extent, case):
    side = extent + pick(rng, [0, 1, 5])
    square = layouts.twin(device, rng.integers(-1000, 1000, (side, side), np.int32))
    a, b, into = (random_window(rng, square, extent) for _ in range(3))
    match name:
        case "assign":
            wanted = a.host.copy()
            into.device[...] = a.device
        case "subtract":
            wanted = a.host - b.host
            weft.apply("subtract", a.device, b.device, out=into.device)
        case "row":
            wanted = into.host - a.host[1]
            weft.apply("subtract", into.device, a.device[1], out=into.device)
        case "roll":
            wanted = np.roll(a.host, 2, 1)
            weft.roll(a.device, [2], axis=1, out=into.device)
        case "concat":
            wanted = np.concat([a.host[2:], b.host[:2]])
            weft.concat([a.device[2:], b.device[:2]], axis=0, out=into.device)
        case "sum":
            wanted, into = a.host.sum(axis=0), into[1]
            weft.reduce("sum", a.device, 0, out=into.device)
    into.assert_written(wanted)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "int64"])
def test_transposed_copies(device, rng, dtype):
    """Around the sides of the CPU's squares and tiles, and the size at which its tiles grow."""
    sides = [2, 3, 4, 5, 7, 8, 15, 16, 17, 129]
    for shape in [
        *itertools.product(sides, repeat=2),
        (3, 9001),
        (9001, 3),
        (1023, 1025),
        (1025, 1024),
    ]:
        x = layouts.twin(device, samples.any_bits(rng, dtype, np.prod(shape)).reshape(shape))
        turned = x.transpose((1, 0))
        assert_same(np.asarray(turned.device.astype(dtype)), turned.host)
        assert_same(np.asarray(turned[::-1, ::-1].device.astype(dtype)), turned.host[::-1, ::-1])


@pytest.mark.parametrize("dtype", ["uint8", "float32", "complex128"])
def test_transposed_operands_that_outgrow_the_caches(device, rng, dtype):
    rows = 4101
    columns = 24_000_000 // (rows * np.dtype(dtype).itemsize)
    a, b = (rng.integers(100, size=(rows, columns), dtype="uint8").astype(dtype) for _ in range(2))
    x, y = samples.upload(device, a, b)
    assert_same(np.asarray(x.T + y.T), a.T + b.T)

"""Concat, stack, roll and tile."""

import numpy as np
import pytest

import layouts
import samples
import weft
from compare import assert_agree
from dtypes import DTYPES, cast, promote
from layouts import pick


def join(name, arrays, axis):
    dtype = promote(*arrays)
    return getattr(np, name)([cast(array, dtype) for array in arrays], axis=axis)


@pytest.mark.parametrize("right", DTYPES)
@pytest.mark.parametrize("left", DTYPES)
def test_concat_promotes(device, left, right):
    arrays = [samples.edges(left), samples.edges(right)]
    assert_agree(
        lambda: weft.concat(samples.upload(device, *arrays)), lambda: join("concat", arrays, 0)
    )


@pytest.mark.parametrize("case", range(60))
@pytest.mark.parametrize("name", ["concat", "stack"])
def test_join_random_views(device, rng, name, case):
    shape = list(layouts.random_shape(rng, least_rank=name == "concat", most_elements=10_000))
    rank = len(shape) + (name == "stack")
    axis = int(rng.integers(-rank, rank))
    dtypes = [pick(rng, DTYPES) for _ in range(pick(rng, [1, 1, 3]))]
    parts = []
    for _ in range(pick(rng, [1, 2, 3, 7])):
        if name == "concat":
            shape[axis] = pick(rng, [0, 1, 2, 5, 16])
        parts.append(layouts.random_input(rng, device, pick(rng, dtypes), tuple(shape)))
    layouts.check_both_forms(
        rng,
        device,
        lambda out: getattr(weft, name)([part.device for part in parts], axis=axis, out=out),
        join(name, [part.host for part in parts], axis),
    )


@pytest.mark.parametrize(
    ("name", "shapes", "axis"),
    [
        ("stack", [(30_001,)] * 40, 1),
        ("stack", [(300, 301, 3)] * 5, 2),
        ("concat", [(150_001, width) for width in (1, 3, 0, 2, 5)], 1),
    ],
)
def test_many_thin_pieces(device, rng, name, shapes, axis):
    dtypes = ["float32", "int16"] * len(shapes)
    parts = [layouts.random_input(rng, device, *both) for both in zip(dtypes, shapes, strict=False)]
    layouts.check_both_forms(
        rng,
        device,
        lambda out: getattr(weft, name)([part.device for part in parts], axis=axis, out=out),
        join(name, [part.host for part in parts], axis),
    )


@pytest.mark.parametrize("count", [4, 120, 121, 300])
@pytest.mark.parametrize("dtype", ["bool", "uint8", "float16", "float32", "complex128"])
def test_many_short_vectors(device, rng, dtype, count):
    """Those that are dense share a task, whose blocks each copy 16 KiB."""
    lengths = rng.choice([0, 1, 3, 4, 100, 1024, 1025, 4096, 17_001], count)
    hosts = [samples.ordinary(rng, dtype, length + 1) for length in lengths]
    parts = [layouts.twin(device, host)[int(rng.integers(2)) :] for host in hosts]
    parts[1] = parts[1][::-1]
    parts[2] = parts[2][:0]
    layouts.check_both_forms(
        rng,
        device,
        lambda out: weft.concat([part.device for part in parts], out=out),
        np.concat([part.host for part in parts]),
    )


@pytest.mark.parametrize("widths", [[1], [4, 8], [0, 1, 3, 4, 70]])
@pytest.mark.parametrize("outer", [(1,), (3,), (2, 101)])
@pytest.mark.parametrize("dtype", ["uint8", "float32", "complex128"])
def test_many_short_matrices(device, rng, dtype, outer, widths):
    shapes = [(*outer, width, 2) for width in rng.choice(widths, 130)]
    hosts = [samples.ordinary(rng, dtype, np.prod(shape)).reshape(shape) for shape in shapes]
    parts = samples.upload(device, *hosts)
    layouts.check_both_forms(
        rng, device, lambda out: weft.concat(parts, axis=-2, out=out), np.concat(hosts, axis=-2)
    )


@pytest.mark.parametrize("name", ["concat", "stack"])
@pytest.mark.parametrize(
    ("shapes", "axis"),
    [([], 0), ([(2, 3), (2, 4)], 0), ([(2, 3), (3,)], 0), ([(2,), (2,)], 2), ([(), ()], 0)],
)
def test_mismatched_parts(device, name, shapes, axis):
    arrays = [np.ones(shape) for shape in shapes]
    assert_agree(
        lambda: getattr(weft, name)(samples.upload(device, *arrays), axis=axis),
        lambda: getattr(np, name)(arrays, axis=axis),
    )


@pytest.mark.parametrize("case", range(80))
def test_roll(device, rng, case):
    shape = layouts.random_shape(rng, least_rank=1)
    x = layouts.random_input(rng, device, pick(rng, DTYPES), shape)
    # An axis may come twice, and its shifts then add up.
    axes = rng.integers(-len(shape), len(shape), rng.integers(1, 4)).tolist() if case % 4 else None
    shifts = [pick(rng, [0, 1, -1, 3, -17, 5000, 2**40]) for _ in axes or [None]]
    layouts.check_both_forms(
        rng,
        device,
        lambda out: weft.roll(x.device, shifts, axis=axes, out=out),
        np.roll(x.host, shifts, axes),
    )


@pytest.mark.parametrize("case", range(80))
def test_tile(device, rng, case):
    shape = layouts.random_shape(rng, most_elements=2000)
    x = layouts.random_input(rng, device, pick(rng, DTYPES), shape)
    repeats = [pick(rng, [0, 1, 1, 2, 2, 2, 3, 3, 5]) for _ in range(rng.integers(4))]
    layouts.check_both_forms(
        rng, device, lambda out: weft.tile(x.device, repeats, out=out), np.tile(x.host, repeats)
    )

import pytest

import reference
import samples
import weft
from compare import assert_agree
from dtypes import DTYPES

SCALARS = [True, 0, -5, 100, 1000, 2**64 - 1, 0.1, float("nan")]


def check(device, name, *operands):
    assert_agree(
        lambda: getattr(weft, name)(*samples.upload(device, *operands)),
        lambda: getattr(reference, name)(*operands),
        operands,
    )


@pytest.mark.parametrize("right", DTYPES)
@pytest.mark.parametrize("left", DTYPES)
def test_where(device, rng, left, right):
    a, b = samples.pairs(rng, left, right, 300)
    check(device, "where", rng.random(a.size) < 0.5, a, b)


@pytest.mark.parametrize("dtype", DTYPES)
def test_where_takes_any_condition(device, rng, dtype):
    condition = samples.edges(dtype)
    check(device, "where", condition, *samples.ordinary(rng, "int16", (2, condition.size)))


@pytest.mark.parametrize("dtype", DTYPES)
def test_where_with_weak_scalars(device, rng, dtype):
    x = samples.edges(dtype)
    condition = rng.random(x.size) < 0.5
    for scalar in SCALARS:
        check(device, "where", condition, x, scalar)
        check(device, "where", condition, scalar, x)


@pytest.mark.parametrize("b", [True, -5, 0.1])
@pytest.mark.parametrize("a", [True, -5, 0.1])
def test_where_between_weak_scalars(device, rng, a, b):
    check(device, "where", rng.random(50) < 0.5, a, b)


@pytest.mark.parametrize("bound_dtype", DTYPES)
@pytest.mark.parametrize("dtype", DTYPES)
def test_clip(device, rng, dtype, bound_dtype):
    x, low = samples.pairs(rng, dtype, bound_dtype, 300)
    check(device, "clip", x, low, rng.permutation(low))


@pytest.mark.parametrize("low", [None, *SCALARS])
@pytest.mark.parametrize("dtype", DTYPES)
def test_clip_with_weak_or_missing_bounds(device, dtype, low):
    for high in [None, *SCALARS]:
        check(device, "clip", samples.edges(dtype), low, high)

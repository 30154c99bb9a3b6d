"""Every op on every dtype and pair of dtypes: values, result dtypes and refusals."""

import numpy as np
import pytest

import reference
import samples
import ulps
import weft
from compare import assert_agree, assert_same, assert_where, both
from dtypes import DTYPES, FLOATS, is_float


@pytest.fixture
def check(device, record_property):
    def check_op(op, *operands):
        def call():
            return weft.apply(op, *samples.upload(device, *operands))

        if op not in ulps.BOUNDS:
            assert_agree(call, lambda: reference.apply(op, *operands), operands)
        elif results := both(call, lambda: reference.op_dtype(op, *operands)):
            got, dtype = results
            if not is_float(dtype):
                assert_agree(call, lambda: reference.apply(op, *operands), operands)
                return
            precise = reference.apply_precisely(op, *operands)
            assert (got.dtype, got.shape) == (dtype, precise.shape)
            errors = ulps.errors(op, got, precise)
            record_property("ulps", (op, dtype.name, float(errors.max())))
            assert_where(errors <= ulps.bound(op, dtype), got, precise, operands)

    return check_op


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("op", reference.UNARY_OPS)
def test_unary(check, rng, op, dtype):
    check(op, samples.singles(rng, dtype, 60_000 if dtype in FLOATS else 3000))


@pytest.mark.parametrize("right", DTYPES)
@pytest.mark.parametrize("left", DTYPES)
@pytest.mark.parametrize("op", reference.BINARY_OPS)
def test_binary(check, rng, op, left, right):
    check(op, *samples.pairs(rng, left, right, 60_000 if left == right in FLOATS else 600))


@pytest.mark.parametrize("kind", samples.WEAK_SCALARS)
@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("op", reference.BINARY_OPS)
def test_weak_scalar(check, rng, op, dtype, kind):
    x = np.concatenate([samples.edges(dtype), samples.scattered(rng, dtype, 30)])
    for scalar in samples.WEAK_SCALARS[kind]:
        check(op, x, scalar)
        check(op, scalar, x)


@pytest.mark.parametrize("scalar_dtype", DTYPES)
@pytest.mark.parametrize("dtype", ["uint8", "int64", "float16"])
def test_typed_scalar_promotes_like_an_array(check, dtype, scalar_dtype):
    for scalar in samples.edges(scalar_dtype):
        check("multiply", samples.edges(dtype), scalar)
        check("less", scalar, samples.edges(dtype))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_powers_that_magnify_errors(check, rng, dtype):
    base = np.concatenate([rng.uniform(0.7, 1.5, 20_000), np.exp(rng.uniform(-80, 80, 20_000))])
    logarithm = rng.uniform(-1.05, 1.05, base.size) * np.log(np.finfo(dtype).max)
    exponent = logarithm / np.log(base)
    check("pow", base.astype(dtype), exponent.astype(dtype))
    check("pow", -base.astype(dtype), exponent.round().astype(dtype))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_powers_of_special_values(device, dtype):
    limits = np.finfo(dtype)
    extremes = [0, 1, limits.smallest_subnormal, limits.max, np.inf, np.nan]
    bases = np.array([*extremes, 1 - limits.epsneg, 1 + limits.eps, 4], dtype)
    exponents = np.array([*extremes, 0.5, 2.5, 3, 4, 2**23 + 1, 2**24], dtype)
    base, exponent = np.meshgrid(np.append(bases, -bases), np.append(exponents, -exponents))
    wanted = np.pow(base.astype("longdouble"), exponent).astype(dtype)
    is_exact = ~np.isfinite(wanted) | (wanted == 0) | (abs(base) == 1)
    got = np.asarray(weft.apply("pow", *samples.upload(device, base, exponent)))
    assert_same(got[is_exact], wanted[is_exact])
    np.testing.assert_allclose(got, wanted, rtol=4 * limits.eps, atol=limits.smallest_subnormal)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_power_does_not_depend_on_its_neighbours(device, rng, dtype):
    x = samples.singles(rng, dtype, 3000)
    exponents = np.array([2, -1, 0.5, 0, 1, 3], dtype)
    apart = [
        np.asarray(weft.apply("pow", weft.asarray(x, device=device), exponent))
        for exponent in exponents
    ]
    mixed = weft.asarray(np.stack([x] * len(exponents), axis=1), device=device)
    weft.apply("pow", mixed, weft.asarray(exponents, device=device), out=mixed)
    assert_same(np.asarray(mixed), np.stack(apart, axis=1))


@pytest.mark.parametrize("op", ["floor_divide", "remainder"])
@pytest.mark.parametrize("dtype", ["int16", "uint16", "int32", "uint32", "int64", "uint64"])
def test_integer_quotients_that_are_nearly_whole(check, rng, op, dtype):
    """The CPU divides integers of up to 50 or 51 bits as floats."""
    limits = np.iinfo(dtype)
    for bound in (2**50 - 2, 2**51 - 2, 2**55):
        a = rng.integers(max(limits.min, -bound), min(limits.max, bound), 5000, dtype)
        b = a >> rng.integers(limits.bits, size=a.size, dtype=dtype)
        b = rng.permutation(b)
        for multiple in (a, a - np.fmod(a, b)):
            check(op, multiple, b)
            check(op, np.maximum(multiple, 1) - 1, b)


@pytest.mark.parametrize("op", ["floor_divide", "remainder"])
@pytest.mark.parametrize("dtype", ["int32", "uint32", "int64", "uint64"])
def test_integer_quotients_of_the_widest_values(check, rng, op, dtype):
    """A GPU multiplies by a reciprocal, whose error is worst for these."""
    limits = np.iinfo(dtype)
    near_powers = [2**bit + step for bit in range(limits.bits + 1) for step in (-2, -1, 0, 1)]
    wanted = [sign * value for value in near_powers for sign in (1, -1)]
    edges = np.array([value for value in wanted if limits.min <= value <= limits.max], dtype)
    check(op, *(grid.ravel() for grid in np.meshgrid(edges[-12:], edges)))
    a = rng.integers(limits.min, limits.max, 20_000, dtype)
    b = rng.permutation(a) >> rng.integers(limits.bits, size=a.size, dtype=dtype)
    multiples = a - np.fmod(a, b)
    for dividends in (a, multiples, multiples - 1):
        check(op, dividends, b)
        check(op, dividends, 1000)


@pytest.mark.parametrize("op", ["floor_divide", "remainder"])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_float_quotients_that_are_nearly_whole(check, rng, op, dtype):
    b = samples.scattered(rng, dtype, 9000)
    wholes = rng.normal(0, 1, b.size) * 2.0 ** rng.integers(np.finfo(dtype).nmant + 3, size=b.size)
    a = wholes.round().astype(dtype) * b
    for nudged in (a, np.nextafter(a, -np.inf), np.nextafter(a, np.inf)):
        check(op, nudged, b)

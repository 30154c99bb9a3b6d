"""Every op on every dtype and pair of dtypes: values, result dtypes and refusals."""

import numpy as np
import pytest

import reference
import samples
import ulps
import weft
from compare import assert_agree, assert_where, both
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

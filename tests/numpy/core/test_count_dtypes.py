"""A destination for counts or positions must hold every one that the shapes allow."""

import numpy as np
import pytest

import weft
from compare import assert_same
from weft import scans


def rising(device, count):
    return device.arange(1, count + 1, 1, "int32")


def count_of_select(device, largest, out):
    x = rising(device, largest)
    weft.select(x, weft.apply("greater", x, 0), device.zeros((1,), "int32"), out)


def count_of_nonzero(device, largest, out):
    weft.nonzero(rising(device, largest), device.zeros((1, 1), "int64"), out)


def last_is_set(device, *shape):
    x = np.zeros(shape, bool)
    x.flat[-1] = True
    return device.array(x)


# Each gives the shape of its destination, and makes `n` the largest number there.
CALLS = {
    "select count": (lambda _: (), count_of_select),
    "nonzero count": (lambda _: (), count_of_nonzero),
    "coordinates": (
        lambda _: (2, 1),
        lambda d, n, out: weft.nonzero(last_is_set(d, 3, n + 1), out),
    ),
    "flat positions": (
        lambda _: (1,),
        lambda d, n, out: weft.nonzero(last_is_set(d, n + 1), out, flat=True),
    ),
    "argsort": (lambda n: (n + 1,), lambda d, n, out: weft.argsort(rising(d, n + 1), out=out)),
    "lexsort": (
        lambda n: (n + 1,),
        lambda d, n, out: weft.lexsort([rising(d, n + 1)] * 2, out=out),
    ),
    "top_k": (
        lambda _: (1,),
        lambda d, n, out: weft.top_k(rising(d, n + 1), 1, out=(d.zeros((1,), "int32"), out)),
    ),
    "searchsorted": (
        lambda _: (),
        lambda d, n, out: weft.searchsorted(rising(d, n), n + 1, out=out),
    ),
    "argmax": (lambda _: (), lambda d, n, out: weft.reduce("argmax", rising(d, n + 1), out=out)),
    "argmin": (
        lambda _: (2,),
        lambda d, n, out: weft.reduce(
            "argmin", d.array(np.tile(np.arange(n, -1, -1), (2, 1))), 1, out
        ),
    ),
    "count_nonzero": (
        lambda _: (),
        lambda d, n, out: weft.reduce("count_nonzero", rising(d, n), out=out),
    ),
    "segmented argmax": (
        lambda _: (1,),
        lambda d, n, out: scans.segmented_reduce(
            "argmax", rising(d, n + 1), d.array([n - 1, n + 1]), out=out
        ),
    ),
    "segmented count": (
        lambda _: (1,),
        lambda d, n, out: scans.segmented_reduce(
            "count_nonzero", rising(d, n), d.array([0, n]), out=out
        ),
    ),
    "histogram": (
        lambda _: (1,),
        lambda d, n, out: weft.histogram(rising(d, n), 1, (0, n), out=out),
    ),
    "histogram_edges": (
        lambda _: (1,),
        lambda d, n, out: weft.histogram_edges(rising(d, n), d.array([0, n]), out=out),
    ),
    "bincount": (lambda _: (1,), lambda d, n, out: weft.bincount(d.zeros((n,), "int8"), out=out)),
}


@pytest.mark.parametrize(("dtype", "most"), [("int8", 127), ("bfloat16", 256), ("float16", 2048)])
@pytest.mark.parametrize("name", CALLS)
def test_a_dtype_is_refused_from_the_first_number_that_it_lacks(device, name, dtype, most):
    shape_for, call = CALLS[name]
    out = device.zeros(shape_for(most), dtype)
    call(device, most, out)
    assert out.numpy().astype(float).max() == most

    for largest in (most + 1, most + 2):
        out = device.full(shape_for(largest), 7, dtype)
        with pytest.raises(weft.Error, match=f"{dtype}, but .* as large as {largest}"):
            call(device, largest, out)
        assert_same(out.numpy(), np.full(shape_for(largest), 7, dtype))


def test_a_refused_count_leaves_the_selection_unwritten(device):
    x, into = rising(device, 260), device.zeros((3,), "int32")
    with pytest.raises(weft.Error, match="int8"):
        weft.select(x, weft.apply("greater", x, 0), into, device.zeros((), "int8"))
    assert not into.numpy().any()

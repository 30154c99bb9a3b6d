"""Elements near the limits, where the answers are in range but unscaled factors are not."""

import numpy as np
import pytest
from matrices import DTYPES, adjoint, with_spectrum

import samples
import weft

pytestmark = [
    pytest.mark.parametrize("dtype", DTYPES),
    pytest.mark.parametrize("side", [2, 8, 20]),
]


def largest_power(dtype):
    return 2.0 ** (np.finfo(dtype).maxexp - 1)


def modest(side, dtype):
    """Times largest_power(), its second pivot overflows, and so does its largest singular value."""
    a = np.eye(side, dtype=dtype)
    a[:2, :2] = [[1.5, 1.5], [-1.5, 1.5]]
    return a * (1j if "complex" in dtype else 1)


def assert_close(got, wanted):
    np.testing.assert_allclose(got, wanted, rtol=1e-5, atol=1e-5)


def test_solve_and_inverse(device, side, dtype):
    a, unit = modest(side, dtype), largest_power(dtype)
    b = np.full(side, 1.5, dtype)
    huge = weft.asarray(a * unit, device=device)
    wanted = np.linalg.solve(a, b)
    assert_close(np.asarray(weft.linalg.solve(huge, weft.asarray(b * unit, device=device))), wanted)
    assert_close(
        np.asarray(
            weft.linalg.solve(weft.asarray(a, device=device), weft.asarray(b * unit, device=device))
        )
        / unit,
        wanted,
    )
    assert_close(np.asarray(weft.linalg.inv(huge)) * unit, np.linalg.inv(a))


def test_determinant(device, side, dtype):
    a, unit = modest(side, dtype), largest_power(dtype)
    sign, log_abs = np.linalg.slogdet(a)
    got_sign, got_log = weft.linalg.slogdet(weft.asarray(a * unit, device=device))
    assert_close(np.asarray(got_sign), sign)
    assert_close(np.asarray(got_log), log_abs + side * np.log(unit))

    columns = np.ones(side, dtype)
    columns[:2] = 2 / unit, unit
    assert_close(
        np.asarray(weft.linalg.det(weft.asarray(a * columns, device=device))), 2 * np.linalg.det(a)
    )


def test_lu(device, side, dtype):
    # The third row overflows after the first step, and is back in range after the second.
    a, unit = np.eye(side + 1, dtype=dtype), largest_power(dtype)
    a[:3, :3] = [[1, 0, 1.5], [0, 1, 1.5], [-1, 1, 1.5]]
    _, lower, upper = weft.linalg.lu(weft.asarray(a * unit, device=device))
    assert_close(np.asarray(lower) @ (np.asarray(upper) / unit), a)


def test_qr(device, side, dtype):
    a, unit = np.eye(side, dtype=dtype), largest_power(dtype)
    a[:2, :2] = [[1.5, 1.5], [0.5, 0.75]]
    q, r = weft.linalg.qr(weft.asarray(a * unit, device=device))
    assert_close(np.asarray(q) @ (np.asarray(r) / unit), a)


def test_least_squares(device, side, dtype):
    a, unit = modest(side, dtype), largest_power(dtype)
    b = np.full(side, 1.5, dtype)
    solution, _, rank, values = weft.linalg.lstsq(
        weft.asarray(a * unit, device=device), weft.asarray(b * unit, device=device)
    )
    assert_close(np.asarray(solution), np.linalg.solve(a, b))
    assert np.asarray(rank) == side
    assert_close(np.asarray(values)[2:] / unit, 1)


def test_small_elements_beside_large_ones_keep_their_digits(device, side, dtype):
    large, small = largest_power(dtype), float(np.finfo(dtype).tiny) * 1.2345
    a, b = np.eye(side, dtype=dtype), np.ones(side, dtype)
    b[:2] = large, small
    np.testing.assert_array_equal(
        np.asarray(
            weft.linalg.solve(weft.asarray(a, device=device), weft.asarray(b, device=device))
        ),
        b,
    )
    a[:, 1] = np.where(np.arange(side) < 2, b, 0)
    np.testing.assert_allclose(
        np.asarray(weft.linalg.det(weft.asarray(a, device=device))), b[1], rtol=1e-6
    )


def test_a_subnormal_pivot(device, side, dtype):
    a = np.eye(side, dtype=dtype)
    a[:2, 1] = 1, np.finfo(dtype).tiny / 1024
    assert np.asarray(weft.linalg.det(weft.asarray(a, device=device))) == a[1, 1]
    _, lower, upper = weft.linalg.lu(weft.asarray(a, device=device))
    np.testing.assert_array_equal(np.asarray(lower), np.eye(side))
    np.testing.assert_array_equal(np.asarray(upper), a)

    status = weft.zeros((), dtype="bool", device=device)
    x = np.asarray(
        weft.linalg.solve(
            weft.asarray(a, device=device), weft.asarray(a[:, 0], device=device), status=status
        )
    )
    assert np.asarray(status) or np.array_equal(x, a[:, 0])


def embedded(corner, side, dtype):
    """In the corner of an identity, times a unit that is imaginary if the dtype has one."""
    a = np.eye(max(side, len(corner)), dtype=dtype)
    a[: len(corner), : len(corner)] = corner
    return a * imaginary_unit(dtype)


def imaginary_unit(dtype):
    return 1j if "complex" in dtype else 1


def padded(start, side, dtype):
    return np.array([*start, *[1] * (side - len(start))], dtype)


def assert_each_close(got, wanted):
    np.testing.assert_allclose(np.asarray(got), wanted, rtol=1e-5)


def limits(dtype):
    """Powers of two near the top of the range, and half way there."""
    return largest_power(dtype), 2.0 ** (np.finfo(dtype).maxexp // 2 + 8)


# Each gives a, b and x from those two.
UPPER_SYSTEMS = {
    "a sum overflows": lambda top, _: ([[top, top], [0, top]], [-top, top], [-2, 1]),
    "a product overflows": lambda top, _: ([[top, top], [0, 1]], [0, 4], [-4, 4]),
    "products cancel": lambda _, big: (
        [[1, big, -big], [0, 1, 0], [0, 0, 1]],
        [0, big, big],
        [0, big, big],
    ),
    "modest products cancel": lambda top, _: (
        [[1, 4, -4], [0, 1, 0], [0, 0, 1]],
        [0, top, top],
        [0, top, top],
    ),
    "a product underflows": lambda top, big: (
        [[2 / top, 2 / top], [0, 1]],
        [0, 1 / big],
        [-1 / big, 1 / big],
    ),
    "a product underflows beside a tiny pivot": lambda top, big: (
        [[1, 1, 0, 0], [0, 4 / top, 4 / top, 1], [0, 0, 1, 0], [0, 0, 0, 1]],
        [0, 0, 1 / big, 0],
        [1 / big, -1 / big, 1 / big, 0],
    ),
    "an unknown underflows": lambda top, big: ([[1, top], [0, top]], [0, 1 / big], [-1 / big, 0]),
}
GENERAL_SYSTEMS = {
    "a huge row": lambda top, _: ([[top, top], [1, 2]], [0, 4], [-4, 4]),
    "a huge row that is swapped": lambda top, _: ([[1, 2], [top, top]], [4, 0], [-4, 4]),
    "a multiplier underflows": lambda _, big: (
        [[big * 2**30, big * 2**30], [1 / big, 2 / big]],
        [0, 4 / big],
        [-4, 4],
    ),
    "subnormal elements": lambda top, _: (
        np.array([[3, 1], [1, 2]]) / top / 2**20,
        np.array([5, 5]) / top / 2**20,
        [1, 2],
    ),
}


def system_of(make, side, dtype):
    a, b, x = make(*limits(dtype))
    a = embedded(a, side, dtype)
    return a, padded(b, len(a), dtype) * imaginary_unit(dtype), padded(x, len(a), dtype)


@pytest.mark.parametrize("name", [*UPPER_SYSTEMS, *GENERAL_SYSTEMS])
def test_substitution_stays_in_range(device, side, dtype, name):
    a, b, x = system_of({**UPPER_SYSTEMS, **GENERAL_SYSTEMS}[name], side, dtype)
    a, b = samples.upload(device, a, b)
    if name in UPPER_SYSTEMS:
        assert_each_close(weft.linalg.solve_triangular(a, b, lower=False), x)
        assert_each_close(weft.linalg.solve_triangular(a[::-1, ::-1], b[::-1], lower=True), x[::-1])
    assert_each_close(weft.linalg.solve(a, b), x)


def test_the_unknowns_of_a_triangle_span_the_range(device, side, dtype):
    _, big = limits(dtype)
    a = embedded([[1, -big, 0], [0, 1, -big], [0, 0, 1]], side, dtype)
    b = padded([0, 0, 1 / big], len(a), dtype) * imaginary_unit(dtype)
    got = weft.linalg.solve_triangular(*samples.upload(device, a, b), lower=False)
    assert_each_close(got, padded([big, 1, 1 / big], len(a), dtype))


def test_an_underflow_that_two_modest_elements_magnify(device, side, dtype):
    modest_power = 2.0 ** (59 if np.finfo(dtype).bits == 32 else 199)
    tiny = float(np.finfo(dtype).tiny)
    a = embedded([[1 / modest_power, modest_power], [0, modest_power]], side, dtype)
    b = padded([0, tiny], side, dtype) * imaginary_unit(dtype)
    got = weft.linalg.solve_triangular(*samples.upload(device, a, b), lower=False)
    assert_each_close(got, padded([-tiny * modest_power, 0], side, dtype))


def test_a_unit_diagonal_is_not_read(device, side, dtype):
    a, b, x = system_of(UPPER_SYSTEMS["products cancel"], side, dtype)
    a, b = a / imaginary_unit(dtype), b / imaginary_unit(dtype)
    np.fill_diagonal(a, np.nan)
    given = samples.upload(device, a, b)
    assert_each_close(weft.linalg.solve_triangular(*given, lower=False, unit_diagonal=True), x)


def test_only_some_members_and_columns_leave_the_range(device, side, dtype):
    a, b, x = system_of(GENERAL_SYSTEMS["a huge row that is swapped"], side, dtype)
    weights = (np.arange(19) % 3).astype(dtype)
    members = np.stack([np.eye(side, dtype=dtype), a, 0 * a])
    status = weft.zeros((3,), dtype="bool", device=device)
    got = weft.linalg.solve(*samples.upload(device, members, np.outer(b, weights)), status=status)
    assert_each_close(got, [np.outer(each, weights) for each in (b, x, x * np.nan)])
    assert np.asarray(status).tolist() == [False, False, True]

    shared = weft.linalg.solve(*samples.upload(device, a, b[:, None] * weights[:, None, None]))
    assert_each_close(shared, x[:, None] * weights[:, None, None])


def test_an_unknown_that_is_out_of_range_spoils_no_other(device, side, dtype):
    top = largest_power(dtype)
    a, b = embedded([[1, 0], [0, 0.25]], side, dtype), padded([3, top], side, dtype)
    got = weft.linalg.solve(*samples.upload(device, a, b * imaginary_unit(dtype)))
    np.testing.assert_array_equal(np.asarray(got), padded([3, np.inf], side, dtype))


def test_inverse_of_a_huge_row(device, side, dtype):
    top = largest_power(dtype)
    got = weft.linalg.inv(
        weft.asarray(embedded([[top, top], [1, 1.25]], side, dtype), device=device)
    )
    wanted = embedded([[5 / top, -4], [-4 / top, 4]], side, dtype) / imaginary_unit(dtype) ** 2
    assert_each_close(got, wanted)


def test_determinant_whose_multiplier_underflows(device, side, dtype):
    large = largest_power(dtype) / 4
    a = embedded([[1 / large, 4 / large], [large, large]], side, dtype)
    assert_each_close(
        weft.linalg.det(weft.asarray(a, device=device)), -3 * imaginary_unit(dtype) ** side
    )


def test_scaled_rows_and_columns(rng, device, side, dtype):
    """Powers of two that take the elements all over the range change no digit of the answer."""
    reach = np.finfo(dtype).maxexp // 2 - 6
    plain = with_spectrum(rng, "ordinary", dtype, (12,), side, side)
    b = samples.ordinary(rng, dtype, (12, side, 1))
    rows, columns, sides = 2.0 ** rng.integers(-reach, reach, (3, 12, side, 1))
    unit = sides[:, :1]
    scaled = (plain * rows * adjoint(columns)).astype(dtype), (b * rows * unit).astype(dtype)
    got = np.asarray(weft.linalg.solve(*samples.upload(device, *scaled)))
    np.testing.assert_allclose(
        got * columns / unit, np.linalg.solve(plain, b), rtol=0.02, atol=0.02
    )


@pytest.mark.parametrize("axis", [-2, -1])
def test_sparse_matrices_whose_lines_span_the_range(rng, device, side, dtype, axis):
    plain = (rng.random((40, side, side)) < 0.5) + np.eye(side) * 2 * side
    plain = plain[:, rng.permutation(side)].astype(dtype)
    reach = np.finfo(dtype).maxexp - 12
    scales = 2.0 ** (reach * rng.integers(-1, 2, (40, side, 1)))
    rows, columns = (scales, 1) if axis == -2 else (1, scales)
    a = (plain * (scales if axis == -2 else adjoint(scales))).astype(dtype)
    x = np.broadcast_to(np.arange(1, side + 1)[:, None], scales.shape)
    a, b = samples.upload(device, a, (plain @ x * rows).astype(dtype))
    np.testing.assert_allclose(np.asarray(weft.linalg.solve(a, b)) * columns, x, rtol=1e-3)
    wanted = np.linalg.slogdet(plain)[1] + np.log(scales).sum((1, 2))
    np.testing.assert_allclose(np.asarray(weft.linalg.slogdet(a)[1]), wanted, atol=1e-2)


def test_least_squares_whose_solution_is_too_long(device, side, dtype):
    a = np.eye(side, dtype=dtype)
    a[:2, :2] = [[3, 1], [1, 3]]
    x = padded([1.75, 1.75], side, dtype)
    given = samples.upload(device, a / 2**20, a @ x * (largest_power(dtype) / 2**20))
    assert_close(np.asarray(weft.linalg.lstsq(*given).solution) / largest_power(dtype), x)


def test_least_squares_of_subnormal_elements(device, side, dtype):
    a = np.eye(side, dtype=dtype)
    a[:2, :2] = [[3, 1], [1, 2]]
    x, least = padded([1, 2], side, dtype), np.finfo(dtype).smallest_subnormal
    assert_close(
        np.asarray(weft.linalg.lstsq(*samples.upload(device, a * least, a @ x * least)).solution), x
    )

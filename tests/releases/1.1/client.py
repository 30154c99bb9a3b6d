"""A program written for the Python package of Weft 1.1. It is never edited."""

from pathlib import Path

import weft


def expect(array, wanted):
    """The last bits may differ."""
    found = weft.reshape(array, (-1,)).tolist()
    is_near = all(abs(a - b) < 1e-9 for a, b in zip(found, wanted, strict=True))
    assert is_near, f"no longer true: {found} is {wanted}"


def use_arrays():
    x = weft.asarray([[3.0, 1.0, 4.0], [1.0, 5.0, 9.0]])
    assert (x.shape, x.dtype, x.T.shape) == ((2, 3), weft.float64, (3, 2))
    assert x.__array_namespace__(api_version="2024.12") is weft
    expect(x - x.max(axis=-1, keepdims=True), [-1, -3, 0, -8, -4, 0])
    expect(weft.scan("sum", x[0]), [3, 4, 8])
    expect(weft.sort(x[0], descending=True), [4, 3, 1])
    expect(weft.make_complex(x[0], x[1]) * 1j, [-1 + 3j, -5 + 1j, -9 + 4j])
    x[x > 4] = 0
    expect(x[1, ::-1], [0, 0, 1])
    assert float(weft.sum(x)) == 9


def use_numerics():
    a = weft.asarray([[1.0, 2.0], [4.0, 4.0]])
    y = weft.asarray([1.0, 2.0, 4.0])
    expect(a @ a, [9, 10, 20, 24])
    expect(weft.linalg.solve(a, weft.asarray([5.0, 12.0])), [1, 2])
    expect(weft.linalg.slogdet(a).sign, [-1])
    expect(weft.fft.fftfreq(5, d=0.1), [0, 2, 4, -4, -2])
    expect(weft.convolve(y, [1.0, 10.0]), [1, 12, 24, 40])
    expect(weft.sosfilt([[1, 0, 0, 1, -0.5, 0]], y), [1, 2.5, 5.25])
    expect(weft.pad(y, (2, 1), mode="wrap"), [2, 4, 1, 2, 4, 1])


def use_graph():
    stream = weft.Stream()
    x = weft.ones(3, device=stream)
    with stream.capture() as step:
        x += x
    step.launch()
    step.launch()
    expect(x, [4, 4, 4])


def use_files():
    x = weft.asarray([0.25, 1.75])
    weft.save("one", x)
    weft.savez("many", x, named=x)
    expect(weft.load("one.npy"), [0.25, 1.75])
    with weft.load("many.npz") as archive:
        assert sorted(archive.files) == ["arr_0", "named"]
        expect(archive["named"], [0.25, 1.75])


def use_errors():
    try:
        weft.take(weft.asarray([1.0]), weft.asarray([1])).tolist()
    except IndexError as error:
        is_own = isinstance(error, weft.Error)
    else:
        is_own = False
    assert is_own, "no longer true: a bad index is an IndexError and a weft.Error"


def use_kernels():
    module = weft.Module(Path(__file__).with_suffix(".cu").read_text())
    z = weft.asarray([1 + 2j, 3j])
    module.kernel("turn").launch_over(z.size, z, 2j)
    expect(z, [4j, -2 + 2j])
    z = weft.asarray([4 + 2j, 1], dtype=weft.complex64)
    module.kernel("divide").launch_over(1, z, 2j)
    expect(z, [1 - 2j, 1 - 2j])


if __name__ == "__main__":
    use_arrays()
    use_numerics()
    use_graph()
    use_files()
    use_errors()
    if weft.Device().kind == "cuda":
        use_kernels()

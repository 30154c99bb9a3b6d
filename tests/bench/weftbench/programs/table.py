"""The programs that have targets. Axes are given by position, which every library accepts."""

import math
from typing import Any

from ..inputs import Input, below, square
from .program import Program, erf, masses, rows, variance, vectors

TARGET_POWER = 26
COPY_MS = 0.715  # Of 1 GiB, on the GPU that the targets are stated for. They scale with it.

RATE, VOLATILITY = 0.02, 0.3
DRIFT = RATE + VOLATILITY**2 / 2
ROOT_HALF = math.sqrt(0.5)
BETA1, BETA2, LEARNING_RATE = 0.9, 0.999, 0.01


def normal_cdf(xp: Any, x: Any) -> Any:
    return 0.5 * (1 + erf(xp, x * ROOT_HALF))


def black_scholes(xp: Any, price: Any, strike: Any, years: Any) -> Any:
    spread = VOLATILITY * xp.sqrt(years)
    d1 = (xp.log(price / strike) + DRIFT * years) / spread
    d2 = d1 - spread
    discounted = strike * xp.exp(-RATE * years)
    call = price * normal_cdf(xp, d1) - discounted * normal_cdf(xp, d2)
    return call, call - price + discounted


def adam_change(xp: Any, m: Any, v: Any) -> Any:
    return LEARNING_RATE * (m / (1 - BETA1)) / (xp.sqrt(v / (1 - BETA2)) + 1e-8)


def adam(xp: Any, weights: Any, gradient: Any, m: Any, v: Any) -> Any:
    m = BETA1 * m + (1 - BETA1) * gradient
    v = BETA2 * v + (1 - BETA2) * gradient * gradient
    return weights - adam_change(xp, m, v), m, v


def adam_in_place(xp: Any, weights: Any, gradient: Any, m: Any, v: Any) -> Any:
    """JAX, whose arrays never change, makes new ones."""
    m *= BETA1
    m += (1 - BETA1) * gradient
    v *= BETA2
    v += (1 - BETA2) * gradient * gradient
    weights -= adam_change(xp, m, v)
    return weights, m, v


def softmax(xp: Any, x: Any) -> Any:
    powers = xp.exp(x - xp.amax(x, -1)[:, None])
    return powers / xp.sum(powers, -1)[:, None]


def layer_norm(xp: Any, x: Any, gain: Any, bias: Any) -> Any:
    centred = x - xp.mean(x, -1)[:, None]
    mean_square = xp.mean(centred * centred, -1)[:, None]
    return centred / xp.sqrt(mean_square + 1e-5) * gain + bias


def standardise(xp: Any, x: Any) -> Any:
    return (x - xp.mean(x, 0)) / xp.sqrt(variance(xp, x, 0))


def jacobi(_: Any, u: Any) -> Any:
    return 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])


def conditional_sum(xp: Any, price: Any, discount: Any, quantity: Any) -> Any:
    is_chosen = (discount >= 0.25) & (discount <= 0.75) & (quantity < 0.5)
    return xp.sum(xp.where(is_chosen, price * discount, 0.0))


def mandelbrot(_: Any, c_real: Any, c_imaginary: Any) -> Any:
    x, y = c_real, c_imaginary
    for _count in range(16):
        x, y = x * x - y * y + c_real, 2 * x * y + c_imaginary
    return x * x + y * y


def nearest_centre(xp: Any, points: Any, centres: Any) -> Any:
    return xp.argmin(xp.sum(xp.square(points[:, None] - centres), -1), 1)


def forces(xp: Any, x: Any, y: Any, z: Any, mass: Any) -> Any:
    dx, dy, dz = x - x[:, None], y - y[:, None], z - z[:, None]
    squared = dx * dx + dy * dy + dz * dz + 0.01
    pull = mass / (squared * xp.sqrt(squared))
    return xp.sum(dx * pull, 1), xp.sum(dy * pull, 1), xp.sum(dz * pull, 1)


def adam_state(n: int) -> list[Input]:
    return vectors(n, (-1, 1), (-1, 1), (-1, 1), (0.01, 1))


def points_and_centres(n: int) -> list[Input]:
    """Whole numbers, whose distances are exact, so that rounding changes no label."""
    return [Input((count, 8), values=below(1000)) for count in (n // 64, 64)]


def bodies(n: int) -> list[Input]:
    count = math.isqrt(n)
    return [*vectors(count, *[(0, 1)] * 3), masses(count)]


BLACK_SCHOLES = Program(
    "Black-Scholes", black_scholes, lambda n: vectors(n, (1, 3), (1, 3), (0.25, 5)), 0.47
)
TABLE = [
    BLACK_SCHOLES,
    Program("Adam", adam, adam_state, 0.65),
    Program("Adam in place", adam_in_place, adam_state, 0.65),
    Program("softmax, rows of 4096", softmax, lambda n: [rows(n, 4096, -8, 8)], 0.195),
    Program("softmax, rows of 10", softmax, lambda n: [rows(n, 10)], 0.195),
    Program(
        "layer norm, rows of 768",
        layer_norm,
        lambda n: [rows(n, 768), *vectors(768, (0.5, 1.5), (-1, 1))],
        0.195,
    ),
    Program("standardise 64 columns", standardise, lambda n: [rows(n, 64)], 0.29, reads=2),
    Program("Jacobi step", jacobi, lambda n: [square(n)], 0.2),
    Program("sum under 3 conditions", conditional_sum, lambda n: vectors(n, *[(0, 1)] * 3), 0.275),
    # Inside the set's main cardioid, where rounding errors do not grow.
    Program(
        "16 rounds of z^2 + c", mandelbrot, lambda n: vectors(n, (-0.5, 0.2), (-0.4, 0.4)), 0.31
    ),
    Program("nearest of 64 centres", nearest_centre, points_and_centres, 0.25, None, widen=False),
    Program("forces over all pairs", forces, bodies, 0.135, reads=None),
]

"""The mapping from seed and counter to values, written from its statement in random.h."""

import math

import numpy as np

from dtypes import cast

LOW_HALF = 2**32 - 1
PRECISION = {"bfloat16": 8, "float16": 11, "float32": 24, "float64": 53}


def philox(counter, key):
    """Philox4x32-10. The four words of the counter may be arrays."""
    a, b, c, d = np.broadcast_arrays(*(np.asarray(word, np.uint64) for word in counter))
    key_a, key_b = key
    for _ in range(10):
        p, q = a * 0xD2511F53, c * 0xCD9E8D57
        a, b, c, d = (q >> 32) ^ b ^ key_a, q & LOW_HALF, (p >> 32) ^ d ^ key_b, p & LOW_HALF
        key_a, key_b = (key_a + 0x9E3779B9) & LOW_HALF, (key_b + 0xBB67AE85) & LOW_HALF
    return np.stack([a, b, c, d], axis=-1).astype("<u4")


class Reference:
    def __init__(self, seed, counter=0):
        self.key = seed & LOW_HALF, seed >> 32
        self.counter = counter

    def reserve(self, count, bits):
        """The positions of the blocks that a call uses."""
        blocks = -(-count // (128 // bits))
        positions = np.uint64(self.counter) + np.arange(blocks, dtype=np.uint64)
        self.counter = (self.counter + blocks) % 2**64
        return positions

    def words(self, positions, bits, attempt=0):
        blocks = philox((positions & LOW_HALF, positions >> 32, attempt, 0), self.key)
        return blocks.reshape(-1).view(f"<u{bits // 8}")

    def uniform(self, shape, dtype, low=0.0, high=1.0):
        count, precision = math.prod(shape), PRECISION[dtype]
        bits, real = (64, np.float64) if dtype == "float64" else (32, np.float32)
        top = self.words(self.reserve(count, bits), bits)[:count] >> (bits - precision)
        low, high = cast(np.array([low, high], float), np.dtype(dtype)).astype(real)
        values = (low + (high - low) * (top.astype(real) / real(2**precision))).astype(dtype)
        values[values.astype(real) >= high] = low
        return values.reshape(shape)

    def standard_normal(self, shape, dtype):
        """In extended precision. The angle is split exactly, to stay accurate near the axes."""
        count = math.prod(shape)
        bits, real = (64, np.float64) if dtype == "float64" else (32, np.float32)
        words = self.words(self.reserve(count, bits), bits)
        u = (words[0::2].astype(real) + real(0.5)) / real(2**bits)
        quarters = words[1::2].astype(np.longdouble) / 2 ** (bits - 2)
        whole = np.rint(quarters)
        rest = (quarters - whole) * np.arccos(np.longdouble(0))
        direction = np.array([1, 1j, -1, -1j, 1])[whole.astype(int)] * np.exp(1j * rest)
        z = np.sqrt(-2 * np.log(u.astype(np.longdouble))) * direction
        return np.stack([z.real, z.imag], axis=-1).reshape(-1)[:count].reshape(shape)

    def integers(self, shape, dtype, low, high):
        count, size = math.prod(shape), high - low
        bits = 32 if size <= 2**32 else 64
        positions = self.reserve(count, bits)
        values = np.zeros(count, object)
        pending, attempt = np.arange(count), 0
        while len(pending) > 0:
            products = self.words(positions, bits, attempt)[pending].astype(object) * size
            values[pending] = low + (products >> bits)
            pending, attempt = pending[products % 2**bits < 2**bits % size], attempt + 1
        return values.astype(dtype).reshape(shape)

    def permutation(self, count):
        return np.argsort(self.words(self.reserve(count, 64), 64)[:count], kind="stable")

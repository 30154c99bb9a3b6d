"""What NumPy needs before it can order an array."""

import numpy as np

from dtypes import is_float


def comparable(x):
    """NumPy cannot order bfloat16 reliably; float32 holds both 16-bit floats exactly."""
    return x.astype(np.float32) if is_float(x.dtype) and x.itemsize == 2 else x

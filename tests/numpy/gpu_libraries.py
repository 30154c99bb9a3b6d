"""PyTorch, CuPy and JAX behind one set of methods. Each is imported when its class is made."""

import contextlib
import importlib
import os

import numpy as np

from dtypes import BFLOAT16

# JAX would take most of the GPU's memory, and make 64-bit arrays narrower.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
os.environ.setdefault("JAX_ENABLE_X64", "1")


class PyTorch:
    module = "torch"

    def __init__(self):
        self.torch = importlib.import_module("torch")
        self.from_dlpack = self.torch.from_dlpack

    def upload(self, values):
        raw = self.torch.from_numpy(values.view(np.uint8)).cuda()
        return raw.view(getattr(self.torch, values.dtype.name))

    def download(self, x):
        x = x.cpu()
        if x.dtype == self.torch.bfloat16:
            return x.view(self.torch.int16).numpy().view(BFLOAT16)
        return x.numpy()

    def zeros(self, size):
        return self.torch.zeros(size, dtype=self.torch.int32, device="cuda")

    def address(self, x):
        return x.data_ptr()

    def stream(self, kind):
        return self.torch.cuda.stream(self.torch.cuda.Stream() if kind == "new" else None)


class CuPy:
    module = "cupy"

    def __init__(self):
        self.cupy = importlib.import_module("cupy")
        self.from_dlpack = self.cupy.from_dlpack
        self.upload = self.cupy.asarray
        self.download = self.cupy.asnumpy

    def zeros(self, size):
        return self.cupy.zeros(size, np.int32)

    def address(self, x):
        return x.data.ptr

    def stream(self, kind):
        streams = self.cupy.cuda.Stream
        if kind == "new":
            return streams(non_blocking=True)
        return streams.ptds if kind == "per-thread" else streams.null


class Jax:
    module = "jax"

    def __init__(self):
        self.numpy = importlib.import_module("jax.numpy")
        self.from_dlpack = self.numpy.from_dlpack
        self.upload = self.numpy.asarray
        self.download = np.asarray

    def zeros(self, size):
        return self.numpy.zeros(size, np.int32)

    def address(self, x):
        return x.unsafe_buffer_pointer()

    def stream(self, _kind):
        return contextlib.nullcontext()  # JAX chooses its own.


LIBRARIES = {library.module: library for library in (PyTorch, CuPy, Jax)}

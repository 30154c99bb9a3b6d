"""What a workload is: its inputs, and the same computation in each library."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, TypeAlias

from .inputs import Input

# Takes a library, then that library's arrays, and gives an array or a tuple of them. The library
# is a weft.Device, numpy, cupy, torch, jax.numpy, numexpr or a native.Library.
Form: TypeAlias = Callable[..., Any]
# Where there are several ordinary ways to write something, the fastest counts.
Forms: TypeAlias = Form | Sequence[Form] | None

SMALL_SCRATCH = 0.01  # Of the input: what operations that only stream their data may take.


@dataclass(frozen=True)
class Work:
    inputs: Sequence[Input]
    weft: Form
    # Gives the right result, with NumPy or CuPy. It is also their form, unless another is given.
    reference: Form
    numpy: Forms = None
    cupy: Forms = None
    torch: Forms = None
    compiled: Forms = None  # For torch.compile, where that generates its own kernels.
    jax: Forms = None
    numexpr: Forms = None
    native: Forms = None  # For CUB and Thrust.

    widen: bool = False  # Whether the reference needs its float inputs in float64 to be accurate.
    tolerance: float | None = None  # Relative; by default it follows the result's dtype.
    # Turns a result into what is compared, where libraries cannot agree element by element.
    digest: Form | None = None
    in_place: bool = False
    bytes_read: int | None = None  # By default, all of the inputs.
    scratch_limit: float | None = None  # As a multiple of the inputs' bytes.

    @property
    def input_bytes(self) -> int:
        return sum(item.nbytes for item in self.inputs)

    @property
    def scratch_limit_bytes(self) -> int | None:
        return None if self.scratch_limit is None else int(self.scratch_limit * self.input_bytes)


def cupy_fused(function: Form) -> Form:
    """A form as one CuPy kernel."""

    @cache
    def kernel(cupy: Any) -> Any:
        return cupy.fuse(kernel_name="fused")(lambda *arrays: function(cupy, *arrays))

    return lambda cupy, *arrays: kernel(cupy)(*arrays)


Kind: TypeAlias = Literal["target", "variant", "size", "operation", "operation variant", "job"]
# Kinds of cliff, which a sweep can be held to.
Topic: TypeAlias = Literal[
    "rows", "operands", "transposed", "constants", "batches", "complex", "filters"
]


@dataclass(frozen=True)
class Row:
    """A workload as a function of its size n, which is 2^28 for the targets."""

    name: str
    make: Callable[[int], Work]
    kind: Kind
    target: float | None = None  # In T.
    allowance: float | None = None  # The multiple of the bandwidth limit that the family may take.
    size: int | None = None  # By default, that of the run.
    topic: Topic | None = None

    def variant(self, name: str, make: Callable[[int], Work]) -> "Row":
        """A row of the same family, for the sweep."""
        return Row(name, make, "variant", allowance=self.allowance)

    def variants(
        self,
        name: str,
        workload: Callable[[Input], Work],
        inputs: Mapping[str, Callable[[int], Input]],
    ) -> list["Row"]:
        def row(label: str, make_input: Callable[[int], Input]) -> Row:
            return self.variant(f"{name}, {label}", lambda n: workload(make_input(n)))

        return [row(label, make_input) for label, make_input in inputs.items()]

    def at_size(self, power: int) -> "Row":
        return replace(
            self, name=f"{self.name} @2^{power}", kind="size", target=None, size=2**power
        )


def target(name: str, in_t: float, limit: float, make: Callable[[int], Work]) -> Row:
    """A row with a speed target. `limit` is the time in T that its bytes alone would take."""
    return Row(name, make, "target", in_t, in_t / limit)


def operation(name: str, in_t: float, make: Callable[[int], Work]) -> Row:
    """A row with a speed target that is left out of the means. It has a quarter of the size."""
    return Row(name, lambda n: make(n // 4), "operation", in_t)


def operation_variant(name: str, make: Callable[[int], Work]) -> Row:
    """Likewise, but for the sweep, which judges it only by its peers."""
    return Row(name, lambda n: make(n // 4), "operation variant")


def operation_variants(
    name: str, workload: Callable[[Input], Work], inputs: Mapping[str, Callable[[int], Input]]
) -> list[Row]:
    def row(label: str, make_input: Callable[[int], Input]) -> Row:
        return operation_variant(f"{name}, {label}", lambda n: workload(make_input(n)))

    return [row(label, make_input) for label, make_input in inputs.items()]


def in_topic(topic: Topic, rows: Iterable[Row]) -> list[Row]:
    return [replace(row, topic=topic) for row in rows]

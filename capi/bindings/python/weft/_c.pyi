# Written by generate_interface.py from the C headers. Do not edit.
# extension/binding.hpp has the rules by which a C function becomes one of these.

from collections.abc import Sequence
from typing import TypeAlias

from ._array import Array, ArrayLike
from ._core import Handle

Memory: TypeAlias = bytes | bytearray | memoryview | int | None

WeftLoadOptions: TypeAlias = tuple[int, str | bytes | None]
WeftFormatOptions: TypeAlias = tuple[int, int, int, int]
WeftCommOptions: TypeAlias = tuple[float]
WeftFFTOptions: TypeAlias = tuple[int]
WeftCompileOptions: TypeAlias = tuple[
    str | bytes | None,
    int,
    Sequence[str],
    int,
    Sequence[str],
    Sequence[str],
    int,
    Sequence[str],
    int,
]
WeftLaunchOptions: TypeAlias = tuple[int]
WeftMatMulOptions: TypeAlias = tuple[int]
WeftPadOptions: TypeAlias = tuple[int, Sequence[int] | None, int]
WeftReduceOptions: TypeAlias = tuple[int, float, int]
WeftScanOptions: TypeAlias = tuple[int, int]
WeftConvolveOptions: TypeAlias = tuple[int, int, int]
WeftInterpOptions: TypeAlias = tuple[float, int]
WeftQuantileOptions: TypeAlias = tuple[int, int]
WeftStreamOptions: TypeAlias = tuple[int]

WEFT_ARCHIVE_FORMAT_NPZ: int
WEFT_ARCHIVE_FORMAT_COMPRESSED_NPZ: int
WEFT_ARCHIVE_FORMAT_SAFETENSORS: int
WEFT_LOAD_TIMES_AS_INT64: int
WEFT_SCALAR_WEAK: int
WEFT_LINSPACE_OPEN: int
WEFT_ARRAY_READ_ONLY: int
WEFT_ARRAY_C_CONTIGUOUS: int
WEFT_ARRAY_F_CONTIGUOUS: int
WEFT_ARRAY_PINNED: int
WEFT_ARRAY_SCALAR: int
WEFT_ARRAY_WEAK: int
WEFT_ACCESS_READ: int
WEFT_ACCESS_WRITE: int
WEFT_FORMAT_NO_DECIMALS: int
WEFT_ALL_AXES: int
WEFT_COMM_ID_NBYTES: int
WEFT_COMM_NO_RANK: int
WEFT_DEVICE_KIND_CPU: int
WEFT_DEVICE_KIND_CUDA: int
WEFT_DLPACK_NO_STREAM: int
WEFT_DLPACK_LEGACY_STREAM: int
WEFT_DLPACK_PER_THREAD_STREAM: int
WEFT_DTYPE_BOOL: int
WEFT_DTYPE_INT8: int
WEFT_DTYPE_INT16: int
WEFT_DTYPE_INT32: int
WEFT_DTYPE_INT64: int
WEFT_DTYPE_UINT8: int
WEFT_DTYPE_UINT16: int
WEFT_DTYPE_UINT32: int
WEFT_DTYPE_UINT64: int
WEFT_DTYPE_FLOAT16: int
WEFT_DTYPE_BFLOAT16: int
WEFT_DTYPE_FLOAT32: int
WEFT_DTYPE_FLOAT64: int
WEFT_DTYPE_COMPLEX64: int
WEFT_DTYPE_COMPLEX128: int
WEFT_ERROR_INVALID_ARGUMENT: int
WEFT_ERROR_OUT_OF_MEMORY: int
WEFT_ERROR_UNSUPPORTED: int
WEFT_ERROR_NO_DEVICE: int
WEFT_ERROR_COMPILE: int
WEFT_ERROR_IO: int
WEFT_ERROR_OUT_OF_RANGE: int
WEFT_ERROR_DEVICE_LOST: int
WEFT_ERROR_INTERNAL: int
WEFT_ERROR_SINGULAR: int
WEFT_FFT_KIND_FFT: int
WEFT_FFT_KIND_IFFT: int
WEFT_FFT_KIND_RFFT: int
WEFT_FFT_KIND_IRFFT: int
WEFT_FFT_KIND_HFFT: int
WEFT_FFT_KIND_IHFFT: int
WEFT_FFT_NORM_BACKWARD: int
WEFT_FFT_NORM_ORTHO: int
WEFT_FFT_NORM_FORWARD: int
WEFT_FFT_FREQ_REAL: int
WEFT_FFT_SHIFT_INVERSE: int
WEFT_FUSION_OFF: int
WEFT_FUSION_AT_ONCE: int
WEFT_FUSION_COLLECTED_HANDLES: int
WEFT_FUSION_SHARED_THREADS: int
WEFT_INDEX_CLIP: int
WEFT_INDEX_WRAP: int
WEFT_INDEX_REPEATABLE: int
WEFT_INDEX_UNIQUE: int
WEFT_SCATTER_SET: int
WEFT_SCATTER_ADD: int
WEFT_SCATTER_MIN: int
WEFT_SCATTER_MAX: int
WEFT_PARAM_KIND_POINTER: int
WEFT_PARAM_KIND_VIEW: int
WEFT_PARAM_KIND_SCALAR: int
WEFT_PARAM_KIND_STRUCT: int
WEFT_PARAM_KIND_UNKNOWN: int
WEFT_PARAM_CONST: int
WEFT_KERNEL_ATTRIBUTE_MAX_BLOCK_SIZE: int
WEFT_KERNEL_ATTRIBUTE_DEFAULT_BLOCK_SIZE: int
WEFT_KERNEL_ATTRIBUTE_REGISTERS: int
WEFT_KERNEL_ATTRIBUTE_LOCAL_NBYTES: int
WEFT_KERNEL_ATTRIBUTE_STATIC_SHARED_NBYTES: int
WEFT_KERNEL_ATTRIBUTE_MAX_DYNAMIC_SHARED_NBYTES: int
WEFT_ARG_ARRAY: int
WEFT_ARG_SCALAR: int
WEFT_ARG_BYTES: int
WEFT_LIBRARY_CUDA_DRIVER: int
WEFT_LIBRARY_NVRTC: int
WEFT_LIBRARY_CUBLAS: int
WEFT_LIBRARY_OPENBLAS: int
WEFT_LIBRARY_NCCL: int
WEFT_LIBRARY_CUFFT: int
WEFT_LIBRARY_FFTW: int
WEFT_LIBRARY_CUSOLVER: int
WEFT_SOLVE_LOWER: int
WEFT_SOLVE_UPPER: int
WEFT_SOLVE_UNIT_DIAGONAL: int
WEFT_HERMITIAN_UPPER: int
WEFT_FACTORS_COMPLETE: int
WEFT_OP_ADD: int
WEFT_OP_SUBTRACT: int
WEFT_OP_MULTIPLY: int
WEFT_OP_DIVIDE: int
WEFT_OP_FLOOR_DIVIDE: int
WEFT_OP_REMAINDER: int
WEFT_OP_POW: int
WEFT_OP_MAXIMUM: int
WEFT_OP_MINIMUM: int
WEFT_OP_FMAX: int
WEFT_OP_FMIN: int
WEFT_OP_ATAN2: int
WEFT_OP_HYPOT: int
WEFT_OP_LOGADDEXP: int
WEFT_OP_COPYSIGN: int
WEFT_OP_NEXTAFTER: int
WEFT_OP_EQUAL: int
WEFT_OP_NOT_EQUAL: int
WEFT_OP_LESS: int
WEFT_OP_LESS_EQUAL: int
WEFT_OP_GREATER: int
WEFT_OP_GREATER_EQUAL: int
WEFT_OP_LOGICAL_AND: int
WEFT_OP_LOGICAL_OR: int
WEFT_OP_LOGICAL_XOR: int
WEFT_OP_BITWISE_AND: int
WEFT_OP_BITWISE_OR: int
WEFT_OP_BITWISE_XOR: int
WEFT_OP_BITWISE_LEFT_SHIFT: int
WEFT_OP_BITWISE_RIGHT_SHIFT: int
WEFT_OP_NEGATIVE: int
WEFT_OP_POSITIVE: int
WEFT_OP_ABS: int
WEFT_OP_SIGN: int
WEFT_OP_SQUARE: int
WEFT_OP_RECIPROCAL: int
WEFT_OP_CONJ: int
WEFT_OP_REAL: int
WEFT_OP_IMAG: int
WEFT_OP_CEIL: int
WEFT_OP_FLOOR: int
WEFT_OP_TRUNC: int
WEFT_OP_ROUND: int
WEFT_OP_SQRT: int
WEFT_OP_RSQRT: int
WEFT_OP_CBRT: int
WEFT_OP_EXP: int
WEFT_OP_EXP2: int
WEFT_OP_EXPM1: int
WEFT_OP_LOG: int
WEFT_OP_LOG2: int
WEFT_OP_LOG10: int
WEFT_OP_LOG1P: int
WEFT_OP_SIN: int
WEFT_OP_COS: int
WEFT_OP_TAN: int
WEFT_OP_ASIN: int
WEFT_OP_ACOS: int
WEFT_OP_ATAN: int
WEFT_OP_SINH: int
WEFT_OP_COSH: int
WEFT_OP_TANH: int
WEFT_OP_ASINH: int
WEFT_OP_ACOSH: int
WEFT_OP_ATANH: int
WEFT_OP_ERF: int
WEFT_OP_ISFINITE: int
WEFT_OP_ISINF: int
WEFT_OP_ISNAN: int
WEFT_OP_SIGNBIT: int
WEFT_OP_LOGICAL_NOT: int
WEFT_OP_BITWISE_INVERT: int
WEFT_OP_ANGLE: int
WEFT_OP_COMPLEX: int
WEFT_REDUCTION_SUM: int
WEFT_REDUCTION_PROD: int
WEFT_REDUCTION_MIN: int
WEFT_REDUCTION_MAX: int
WEFT_REDUCTION_ALL: int
WEFT_REDUCTION_ANY: int
WEFT_REDUCTION_COUNT_NONZERO: int
WEFT_REDUCTION_MEAN: int
WEFT_REDUCTION_VAR: int
WEFT_REDUCTION_STD: int
WEFT_REDUCTION_ARGMIN: int
WEFT_REDUCTION_ARGMAX: int
WEFT_PAD_MODE_CONSTANT: int
WEFT_PAD_MODE_EDGE: int
WEFT_PAD_MODE_REFLECT: int
WEFT_PAD_MODE_SYMMETRIC: int
WEFT_PAD_MODE_WRAP: int
WEFT_PAD_MODE_LINEAR_RAMP: int
WEFT_PAD_MODE_MAXIMUM: int
WEFT_PAD_MODE_MEAN: int
WEFT_PAD_MODE_MEDIAN: int
WEFT_PAD_MODE_MINIMUM: int
WEFT_PAD_ODD: int
WEFT_INTEGERS_CLOSED: int
WEFT_REDUCE_KEEP_DIMS: int
WEFT_REDUCE_SKIP_NAN: int
WEFT_SCAN_EXCLUSIVE: int
WEFT_SCAN_REVERSED: int
WEFT_SCAN_SKIP_NAN: int
WEFT_ISIN_INVERT: int
WEFT_UNIQUE_NANS_APART: int
WEFT_NONZERO_FLAT: int
WEFT_SIDE_LEFT: int
WEFT_SIDE_RIGHT: int
WEFT_CONVOLVE_MODE_FULL: int
WEFT_CONVOLVE_MODE_SAME: int
WEFT_CONVOLVE_MODE_VALID: int
WEFT_CONVOLVE_EDGE_CONSTANT: int
WEFT_CONVOLVE_EDGE_NEAREST: int
WEFT_CONVOLVE_EDGE_REFLECT: int
WEFT_CONVOLVE_EDGE_MIRROR: int
WEFT_CONVOLVE_EDGE_WRAP: int
WEFT_CONVOLVE_CORRELATE: int
WEFT_CONVOLVE_DIRECT: int
WEFT_SORT_DESCENDING: int
WEFT_TOP_K_SMALLEST: int
WEFT_QUANTILE_METHOD_LINEAR: int
WEFT_QUANTILE_METHOD_LOWER: int
WEFT_QUANTILE_METHOD_HIGHER: int
WEFT_QUANTILE_METHOD_NEAREST: int
WEFT_QUANTILE_METHOD_MIDPOINT: int
WEFT_QUANTILE_KEEP_DIMS: int
WEFT_QUANTILE_SKIP_NAN: int
WEFT_VERSION_MAJOR: int
WEFT_VERSION_MINOR: int
WEFT_VERSION_PATCH: int
WEFT_VERSION: int

def WeftArchiveFormat_GetCount() -> int: ...
def WeftArchiveFormat_GetName(format: int, /) -> str: ...
def WeftArchiveFormat_FromName(name: str | bytes | None, /) -> int: ...
def WeftArchive_Open(path: str | bytes | None, /) -> Handle: ...
def WeftArchive_GetCount(archive: Handle | None, /) -> int: ...
def WeftArchive_GetName(archive: Handle | None, index: int, /) -> str: ...
def WeftArchive_GetDType(archive: Handle | None, index: int, /) -> int: ...
def WeftArchive_GetStoredType(archive: Handle | None, index: int, /) -> str: ...
def WeftArchive_GetNDim(archive: Handle | None, index: int, /) -> int: ...
def WeftArchive_GetShape(archive: Handle | None, index: int, /) -> int: ...
def WeftArchive_Load(
    archive: Handle | None,
    name: str | bytes | None,
    stream: Handle | None,
    options: WeftLoadOptions | None,
    out: bool,
    unit: bool,
    /,
) -> tuple[Array, str]: ...
def WeftArchive_Save(
    arrays: Sequence[ArrayLike],
    names: Sequence[str],
    count: int,
    path: str | bytes | None,
    format: int,
    /,
) -> None: ...
def WeftArray_Empty(
    stream: Handle | None,
    dtype: int,
    shape: Sequence[int] | None,
    ndim: int,
    /,
) -> Array: ...
def WeftArray_EmptyPinned(
    gpu: Handle | None,
    dtype: int,
    shape: Sequence[int] | None,
    ndim: int,
    /,
) -> Array: ...
def WeftArray_Zeros(
    stream: Handle | None,
    dtype: int,
    shape: Sequence[int] | None,
    ndim: int,
    /,
) -> Array: ...
def WeftArray_Full(
    stream: Handle | None,
    dtype: int,
    shape: Sequence[int] | None,
    ndim: int,
    value: ArrayLike | None,
    /,
) -> Array: ...
def WeftArray_Arange(
    stream: Handle | None,
    dtype: int,
    start: float,
    stop: float,
    step: float,
    /,
) -> Array: ...
def WeftArray_ArangeInto(start: float, step: float, into: ArrayLike | None, /) -> None: ...
def WeftArray_ArangeInt(
    stream: Handle | None,
    dtype: int,
    start: int,
    stop: int,
    step: int,
    /,
) -> Array: ...
def WeftArray_ArangeIntInto(start: int, step: int, into: ArrayLike | None, /) -> None: ...
def WeftArray_Linspace(
    stream: Handle | None,
    dtype: int,
    start: float,
    stop: float,
    count: int,
    flags: int,
    /,
) -> Array: ...
def WeftArray_LinspaceInto(
    start: float,
    stop: float,
    flags: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Eye(
    stream: Handle | None,
    dtype: int,
    rows: int,
    columns: int,
    diagonal: int,
    /,
) -> Array: ...
def WeftArray_EyeInto(diagonal: int, into: ArrayLike | None, /) -> None: ...
def WeftArray_FromHost(
    stream: Handle | None,
    dtype: int,
    shape: Sequence[int] | None,
    ndim: int,
    data: Memory,
    nbytes: int,
    /,
) -> Array: ...
def WeftArray_FromHostInto(data: Memory, nbytes: int, into: ArrayLike | None, /) -> None: ...
def WeftArray_Scalar(dtype: int, value: Memory, flags: int, /) -> Array: ...
def WeftArray_GetDType(array: ArrayLike | None, /) -> int: ...
def WeftArray_GetNDim(array: ArrayLike | None, /) -> int: ...
def WeftArray_GetShape(array: ArrayLike | None, /) -> int: ...
def WeftArray_GetStrides(array: ArrayLike | None, /) -> int: ...
def WeftArray_GetSize(array: ArrayLike | None, /) -> int: ...
def WeftArray_GetItemSize(array: ArrayLike | None, /) -> int: ...
def WeftArray_GetNBytes(array: ArrayLike | None, /) -> int: ...
def WeftArray_GetStorageNBytes(array: ArrayLike | None, /) -> int: ...
def WeftArray_GetFlags(array: ArrayLike | None, /) -> int: ...
def WeftArray_GetData(array: ArrayLike | None, /) -> int: ...
def WeftArray_GetStream(array: ArrayLike | None, /) -> Handle: ...
def WeftArray_GetDevice(array: ArrayLike | None, /) -> Handle: ...
def WeftArray_Slice(
    array: ArrayLike | None,
    axis: int,
    start: int,
    stop: int,
    step: int,
    /,
) -> Array: ...
def WeftArray_Index(array: ArrayLike | None, axis: int, position: int, /) -> Array: ...
def WeftArray_Permute(
    array: ArrayLike | None,
    axes: Sequence[int] | None,
    naxes: int,
    /,
) -> Array: ...
def WeftArray_Transpose(array: ArrayLike | None, /) -> Array: ...
def WeftArray_BroadcastTo(
    array: ArrayLike | None,
    shape: Sequence[int] | None,
    ndim: int,
    /,
) -> Array: ...
def WeftArray_Reshape(
    array: ArrayLike | None,
    shape: Sequence[int] | None,
    ndim: int,
    /,
) -> Array: ...
def WeftArray_ExpandDims(array: ArrayLike | None, axis: int, /) -> Array: ...
def WeftArray_Squeeze(
    array: ArrayLike | None,
    axes: Sequence[int] | None,
    naxes: int,
    /,
) -> Array: ...
def WeftArray_SlidingWindow(array: ArrayLike | None, axis: int, window: int, /) -> Array: ...
def WeftArray_Diagonal(
    array: ArrayLike | None,
    axis: int,
    other_axis: int,
    offset: int,
    /,
) -> Array: ...
def WeftArray_Reinterpret(array: ArrayLike | None, dtype: int, /) -> Array: ...
def WeftArray_Parts(array: ArrayLike | None, /) -> Array: ...
def WeftArray_OnStream(array: ArrayLike | None, stream: Handle | None, /) -> Array: ...
def WeftArray_Copy(array: ArrayLike | None, /) -> Array: ...
def WeftArray_CopyTo(array: ArrayLike | None, stream: Handle | None, /) -> Array: ...
def WeftArray_Cast(array: ArrayLike | None, dtype: int, /) -> Array: ...
def WeftArray_CopyInto(from_: ArrayLike | None, into: ArrayLike | None, /) -> None: ...
def WeftArray_ToHost(array: ArrayLike | None, data: Memory, capacity: int, /) -> None: ...
def WeftArray_Concat(arrays: Sequence[ArrayLike], count: int, axis: int, /) -> Array: ...
def WeftArray_ConcatInto(
    arrays: Sequence[ArrayLike],
    count: int,
    axis: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Stack(arrays: Sequence[ArrayLike], count: int, axis: int, /) -> Array: ...
def WeftArray_StackInto(
    arrays: Sequence[ArrayLike],
    count: int,
    axis: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Roll(
    array: ArrayLike | None,
    shifts: Sequence[int] | None,
    axes: Sequence[int] | None,
    naxes: int,
    /,
) -> Array: ...
def WeftArray_RollInto(
    array: ArrayLike | None,
    shifts: Sequence[int] | None,
    axes: Sequence[int] | None,
    naxes: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Tile(
    array: ArrayLike | None,
    repeats: Sequence[int] | None,
    count: int,
    /,
) -> Array: ...
def WeftArray_TileInto(
    array: ArrayLike | None,
    repeats: Sequence[int] | None,
    count: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_BeginAccess(
    array: ArrayLike | None,
    stream: Handle | None,
    flags: int,
    /,
) -> None: ...
def WeftArray_EndAccess(array: ArrayLike | None, stream: Handle | None, flags: int, /) -> None: ...
def WeftArray_Format(array: ArrayLike | None, options: WeftFormatOptions | None, /) -> str: ...
def WeftComm_GetUniqueId(device: Handle | None, id: Memory, capacity: int, /) -> None: ...
def WeftComm_Create(
    device: Handle | None,
    id: Memory,
    nbytes: int,
    size: int,
    rank: int,
    options: WeftCommOptions | None,
    /,
) -> Handle: ...
def WeftComm_GetRank(comm: Handle | None, /) -> int: ...
def WeftComm_GetSize(comm: Handle | None, /) -> int: ...
def WeftComm_GetDevice(comm: Handle | None, /) -> Handle: ...
def WeftComm_Synchronize(comm: Handle | None, stream: Handle | None, /) -> None: ...
def WeftComm_AllReduce(
    comm: Handle | None,
    reduction: int,
    x: ArrayLike | None,
    options: WeftReduceOptions | None,
    /,
) -> Array: ...
def WeftComm_AllReduceInto(
    comm: Handle | None,
    reduction: int,
    x: ArrayLike | None,
    options: WeftReduceOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftComm_AllGather(comm: Handle | None, x: ArrayLike | None, /) -> Array: ...
def WeftComm_AllGatherInto(
    comm: Handle | None,
    x: ArrayLike | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftComm_Broadcast(comm: Handle | None, x: ArrayLike | None, root: int, /) -> Array: ...
def WeftComm_BroadcastInto(
    comm: Handle | None,
    x: ArrayLike | None,
    root: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftComm_SendRecv(
    comm: Handle | None,
    x: ArrayLike | None,
    to: int,
    from_: int,
    /,
) -> Array: ...
def WeftComm_SendRecvInto(
    comm: Handle | None,
    x: ArrayLike | None,
    to: int,
    from_: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftComm_AllToAll(
    comm: Handle | None,
    x: ArrayLike | None,
    send_counts: Sequence[int] | None,
    receive_counts: Sequence[int] | None,
    count: int,
    /,
) -> Array: ...
def WeftComm_AllToAllInto(
    comm: Handle | None,
    x: ArrayLike | None,
    send_counts: Sequence[int] | None,
    receive_counts: Sequence[int] | None,
    count: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftDeviceKind_GetCount() -> int: ...
def WeftDeviceKind_GetName(kind: int, /) -> str: ...
def WeftDevice_Open(selector: str | bytes | None, /) -> Handle: ...
def WeftDevice_GetCount() -> int: ...
def WeftDevice_OpenAt(index: int, /) -> Handle: ...
def WeftDevice_GetKind(device: Handle | None, /) -> int: ...
def WeftDevice_GetOrdinal(device: Handle | None, /) -> int: ...
def WeftDevice_GetSelector(device: Handle | None, /) -> str: ...
def WeftDevice_GetName(device: Handle | None, /) -> str: ...
def WeftDevice_GetUuid(device: Handle | None, /) -> str: ...
def WeftDevice_GetGlobalMemSize(device: Handle | None, /) -> int: ...
def WeftDevice_GetLocalMemSize(device: Handle | None, /) -> int: ...
def WeftDevice_GetCacheSize(device: Handle | None, /) -> int: ...
def WeftDevice_GetComputeUnits(device: Handle | None, /) -> int: ...
def WeftDevice_GetComputeCapability(device: Handle | None, /) -> int: ...
def WeftDevice_GetWarpSize(device: Handle | None, /) -> int: ...
def WeftDevice_GetMaxBlockSize(device: Handle | None, /) -> int: ...
def WeftDevice_GetMaxBlockShape(device: Handle | None, /) -> int: ...
def WeftDevice_GetMaxGridShape(device: Handle | None, /) -> int: ...
def WeftDevice_GetDefaultStream(device: Handle | None, /) -> Handle: ...
def WeftDevice_Synchronize(device: Handle | None, /) -> None: ...
def WeftDevice_GetFreeMemSize(device: Handle | None, /) -> int: ...
def WeftDevice_GetPoolStats(
    device: Handle | None,
    in_use: bool,
    held: bool,
    peak: bool,
    /,
) -> tuple[int, int, int]: ...
def WeftDevice_ResetPoolPeak(device: Handle | None, /) -> None: ...
def WeftDevice_SetPoolLimit(device: Handle | None, nbytes: int, /) -> None: ...
def WeftDevice_GetPoolLimit(device: Handle | None, /) -> int: ...
def WeftDevice_TrimPool(device: Handle | None, /) -> None: ...
def WeftDType_GetCount() -> int: ...
def WeftDType_FromName(name: str | bytes | None, /) -> int: ...
def WeftDType_GetName(dtype: int, /) -> str: ...
def WeftDType_GetItemSize(dtype: int, /) -> int: ...
def WeftDType_Promote(a: int, b: int, /) -> int: ...
def WeftArray_Unary(op: int, x: ArrayLike | None, /) -> Array: ...
def WeftArray_UnaryInto(op: int, x: ArrayLike | None, into: ArrayLike | None, /) -> None: ...
def WeftArray_Binary(op: int, a: ArrayLike | None, b: ArrayLike | None, /) -> Array: ...
def WeftArray_BinaryInto(
    op: int,
    a: ArrayLike | None,
    b: ArrayLike | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Where(
    condition: ArrayLike | None,
    a: ArrayLike | None,
    b: ArrayLike | None,
    /,
) -> Array: ...
def WeftArray_WhereInto(
    condition: ArrayLike | None,
    a: ArrayLike | None,
    b: ArrayLike | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Clip(
    x: ArrayLike | None,
    low: ArrayLike | None,
    high: ArrayLike | None,
    /,
) -> Array: ...
def WeftArray_ClipInto(
    x: ArrayLike | None,
    low: ArrayLike | None,
    high: ArrayLike | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftErrorCode_GetCount() -> int: ...
def WeftErrorCode_GetName(code: int, /) -> str: ...
def WeftExpr_Create(text: str | bytes | None, names: Sequence[str], count: int, /) -> Handle: ...
def WeftExpr_GetText(expr: Handle | None, /) -> str: ...
def WeftExpr_GetInputCount(expr: Handle | None, /) -> int: ...
def WeftExpr_GetInputName(expr: Handle | None, index: int, /) -> str: ...
def WeftExpr_Eval(expr: Handle | None, inputs: Sequence[ArrayLike], count: int, /) -> Array: ...
def WeftExpr_EvalInto(
    expr: Handle | None,
    inputs: Sequence[ArrayLike],
    count: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftExpr_Reduce(
    reduction: int,
    expr: Handle | None,
    inputs: Sequence[ArrayLike],
    count: int,
    axes: Sequence[int] | None,
    naxes: int,
    options: WeftReduceOptions | None,
    /,
) -> Array: ...
def WeftExpr_ReduceInto(
    reduction: int,
    expr: Handle | None,
    inputs: Sequence[ArrayLike],
    count: int,
    axes: Sequence[int] | None,
    naxes: int,
    options: WeftReduceOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftFFTKind_GetCount() -> int: ...
def WeftFFTKind_FromName(name: str | bytes | None, /) -> int: ...
def WeftFFTKind_GetName(kind: int, /) -> str: ...
def WeftFFTNorm_GetCount() -> int: ...
def WeftFFTNorm_FromName(name: str | bytes | None, /) -> int: ...
def WeftFFTNorm_GetName(norm: int, /) -> str: ...
def WeftArray_FFT(
    kind: int,
    x: ArrayLike | None,
    lengths: Sequence[int] | None,
    axes: Sequence[int] | None,
    naxes: int,
    options: WeftFFTOptions | None,
    /,
) -> Array: ...
def WeftArray_FFTInto(
    kind: int,
    x: ArrayLike | None,
    lengths: Sequence[int] | None,
    axes: Sequence[int] | None,
    naxes: int,
    options: WeftFFTOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_FFTFreq(
    stream: Handle | None,
    dtype: int,
    length: int,
    spacing: float,
    flags: int,
    /,
) -> Array: ...
def WeftArray_FFTFreqInto(
    length: int,
    spacing: float,
    flags: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_FFTShift(
    x: ArrayLike | None,
    axes: Sequence[int] | None,
    naxes: int,
    flags: int,
    /,
) -> Array: ...
def WeftArray_FFTShiftInto(
    x: ArrayLike | None,
    axes: Sequence[int] | None,
    naxes: int,
    flags: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftStream_SetFusionFlags(stream: Handle | None, flags: int, /) -> None: ...
def WeftStream_GetFusionFlags(stream: Handle | None, /) -> int: ...
def WeftStream_Flush(stream: Handle | None, /) -> None: ...
def WeftStream_BeginFusion(stream: Handle | None, /) -> None: ...
def WeftStream_EndFusion(stream: Handle | None, /) -> None: ...
def WeftDevice_GetKernelCount(device: Handle | None, /) -> int: ...
def WeftStream_BeginCapture(stream: Handle | None, /) -> None: ...
def WeftStream_EndCapture(stream: Handle | None, /) -> Handle: ...
def WeftStream_AbortCapture(stream: Handle | None, /) -> None: ...
def WeftStream_IsCapturing(stream: Handle | None, /) -> int: ...
def WeftGraph_Launch(graph: Handle | None, stream: Handle | None, /) -> None: ...
def WeftGraph_GetStream(graph: Handle | None, /) -> Handle: ...
def WeftArray_Histogram(
    x: ArrayLike | None,
    bins: int,
    low: float,
    high: float,
    weights: ArrayLike | None,
    /,
) -> Array: ...
def WeftArray_HistogramInto(
    x: ArrayLike | None,
    bins: int,
    low: float,
    high: float,
    weights: ArrayLike | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_HistogramEdges(
    x: ArrayLike | None,
    edges: ArrayLike | None,
    weights: ArrayLike | None,
    /,
) -> Array: ...
def WeftArray_HistogramEdgesInto(
    x: ArrayLike | None,
    edges: ArrayLike | None,
    weights: ArrayLike | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_BinCount(x: ArrayLike | None, length: int, weights: ArrayLike | None, /) -> Array: ...
def WeftArray_BinCountInto(
    x: ArrayLike | None,
    weights: ArrayLike | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftScatter_GetCount() -> int: ...
def WeftScatter_FromName(name: str | bytes | None, /) -> int: ...
def WeftScatter_GetName(how: int, /) -> str: ...
def WeftArray_Take(
    x: ArrayLike | None,
    indices: ArrayLike | None,
    axis: int,
    flags: int,
    /,
) -> Array: ...
def WeftArray_TakeInto(
    x: ArrayLike | None,
    indices: ArrayLike | None,
    axis: int,
    flags: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_TakeAlongAxis(
    x: ArrayLike | None,
    indices: ArrayLike | None,
    axis: int,
    flags: int,
    /,
) -> Array: ...
def WeftArray_TakeAlongAxisInto(
    x: ArrayLike | None,
    indices: ArrayLike | None,
    axis: int,
    flags: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Gather(
    x: ArrayLike | None,
    indices: Sequence[ArrayLike],
    count: int,
    axis: int,
    flags: int,
    /,
) -> Array: ...
def WeftArray_GatherInto(
    x: ArrayLike | None,
    indices: Sequence[ArrayLike],
    count: int,
    axis: int,
    flags: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_ScatterInto(
    how: int,
    values: ArrayLike | None,
    indices: Sequence[ArrayLike],
    count: int,
    axis: int,
    flags: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_ScatterAlongAxisInto(
    how: int,
    values: ArrayLike | None,
    indices: ArrayLike | None,
    axis: int,
    flags: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Repeat(
    x: ArrayLike | None,
    counts: ArrayLike | None,
    axis: int,
    length: int,
    /,
) -> Array: ...
def WeftArray_RepeatInto(
    x: ArrayLike | None,
    counts: ArrayLike | None,
    axis: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftModule_Compile(
    device: Handle | None,
    source: str | bytes | None,
    options: WeftCompileOptions | None,
    /,
) -> Handle: ...
def WeftModule_Load(device: Handle | None, image: Memory, nbytes: int, /) -> Handle: ...
def WeftModule_GetLog(module: Handle | None, /) -> str: ...
def WeftModule_GetPtx(module: Handle | None, /) -> str: ...
def WeftModule_GetImage(module: Handle | None, /) -> int: ...
def WeftModule_GetImageNBytes(module: Handle | None, /) -> int: ...
def WeftModule_GetKernelCount(module: Handle | None, /) -> int: ...
def WeftModule_GetKernelName(module: Handle | None, index: int, /) -> str: ...
def WeftModule_GetKernel(module: Handle | None, name: str | bytes | None, /) -> Handle: ...
def WeftKernel_GetName(kernel: Handle | None, /) -> str: ...
def WeftKernel_GetModule(kernel: Handle | None, /) -> Handle: ...
def WeftParamKind_GetCount() -> int: ...
def WeftParamKind_GetName(kind: int, /) -> str: ...
def WeftKernel_GetParamCount(kernel: Handle | None, /) -> int: ...
def WeftKernel_GetParamName(kernel: Handle | None, index: int, /) -> str: ...
def WeftKernel_GetParamKind(kernel: Handle | None, index: int, /) -> int: ...
def WeftKernel_GetParamDType(kernel: Handle | None, index: int, /) -> int: ...
def WeftKernel_GetParamNDim(kernel: Handle | None, index: int, /) -> int: ...
def WeftKernel_GetParamNBytes(kernel: Handle | None, index: int, /) -> int: ...
def WeftKernel_GetParamFlags(kernel: Handle | None, index: int, /) -> int: ...
def WeftKernelAttribute_GetCount() -> int: ...
def WeftKernelAttribute_GetName(attribute: int, /) -> str: ...
def WeftKernel_GetAttribute(
    kernel: Handle | None,
    device: Handle | None,
    attribute: int,
    /,
) -> int: ...
def WeftKernel_Launch(
    kernel: Handle | None,
    stream: Handle | None,
    grid: Sequence[int] | None,
    block: Sequence[int] | None,
    ndim: int,
    args: Sequence[ArrayLike],
    nargs: int,
    options: WeftLaunchOptions | None,
    /,
) -> None: ...
def WeftKernel_LaunchOver(
    kernel: Handle | None,
    stream: Handle | None,
    count: int,
    block_size: int,
    args: Sequence[ArrayLike],
    nargs: int,
    options: WeftLaunchOptions | None,
    /,
) -> None: ...
def WeftLibrary_GetCount() -> int: ...
def WeftLibrary_GetName(library: int, /) -> str: ...
def WeftLibrary_Describe(library: int, /) -> str: ...
def Weft_GetKernelCacheStats(compiled: bool, read_from_disk: bool, /) -> tuple[int, int]: ...
def WeftArray_Solve(
    a: ArrayLike | None,
    b: ArrayLike | None,
    flags: int,
    status: ArrayLike | None,
    /,
) -> Array: ...
def WeftArray_SolveInto(
    a: ArrayLike | None,
    b: ArrayLike | None,
    flags: int,
    status: ArrayLike | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Inverse(a: ArrayLike | None, status: ArrayLike | None, /) -> Array: ...
def WeftArray_InverseInto(
    a: ArrayLike | None,
    status: ArrayLike | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Determinant(
    a: ArrayLike | None,
    determinant: bool,
    sign: bool,
    log_abs: bool,
    /,
) -> tuple[Array, Array, Array]: ...
def WeftArray_DeterminantInto(
    a: ArrayLike | None,
    determinant: ArrayLike | None,
    sign: ArrayLike | None,
    log_abs: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_LU(
    a: ArrayLike | None,
    permutation: bool,
    lower: bool,
    upper: bool,
    /,
) -> tuple[Array, Array, Array]: ...
def WeftArray_LUInto(
    a: ArrayLike | None,
    permutation: ArrayLike | None,
    lower: ArrayLike | None,
    upper: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Cholesky(a: ArrayLike | None, flags: int, status: ArrayLike | None, /) -> Array: ...
def WeftArray_CholeskyInto(
    a: ArrayLike | None,
    flags: int,
    status: ArrayLike | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Eigh(
    a: ArrayLike | None,
    flags: int,
    values: bool,
    vectors: bool,
    /,
) -> tuple[Array, Array]: ...
def WeftArray_EighInto(
    a: ArrayLike | None,
    flags: int,
    values: ArrayLike | None,
    vectors: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_QR(a: ArrayLike | None, flags: int, q: bool, r: bool, /) -> tuple[Array, Array]: ...
def WeftArray_QRInto(
    a: ArrayLike | None,
    flags: int,
    q: ArrayLike | None,
    r: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_SVD(
    a: ArrayLike | None,
    flags: int,
    u: bool,
    values: bool,
    vh: bool,
    /,
) -> tuple[Array, Array, Array]: ...
def WeftArray_SVDInto(
    a: ArrayLike | None,
    flags: int,
    u: ArrayLike | None,
    values: ArrayLike | None,
    vh: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_LeastSquares(
    a: ArrayLike | None,
    b: ArrayLike | None,
    cutoff: float,
    solution: bool,
    rank: bool,
    singular_values: bool,
    /,
) -> tuple[Array, Array, Array]: ...
def WeftArray_LeastSquaresInto(
    a: ArrayLike | None,
    b: ArrayLike | None,
    cutoff: float,
    solution: ArrayLike | None,
    rank: ArrayLike | None,
    singular_values: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_MatMul(
    a: ArrayLike | None,
    b: ArrayLike | None,
    options: WeftMatMulOptions | None,
    /,
) -> Array: ...
def WeftArray_MatMulInto(
    a: ArrayLike | None,
    b: ArrayLike | None,
    options: WeftMatMulOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Einsum(
    subscripts: str | bytes | None,
    arrays: Sequence[ArrayLike],
    count: int,
    options: WeftMatMulOptions | None,
    /,
) -> Array: ...
def WeftArray_EinsumInto(
    subscripts: str | bytes | None,
    arrays: Sequence[ArrayLike],
    count: int,
    options: WeftMatMulOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_LoadNpy(stream: Handle | None, path: str | bytes | None, /) -> Array: ...
def WeftArray_SaveNpy(array: ArrayLike | None, path: str | bytes | None, /) -> None: ...
def WeftOp_GetCount() -> int: ...
def WeftOp_FromName(name: str | bytes | None, /) -> int: ...
def WeftOp_GetName(op: int, /) -> str: ...
def WeftOp_GetArity(op: int, /) -> int: ...
def WeftReduction_GetCount() -> int: ...
def WeftReduction_FromName(name: str | bytes | None, /) -> int: ...
def WeftReduction_GetName(reduction: int, /) -> str: ...
def WeftPadMode_GetCount() -> int: ...
def WeftPadMode_FromName(name: str | bytes | None, /) -> int: ...
def WeftPadMode_GetName(mode: int, /) -> str: ...
def WeftArray_Pad(
    x: ArrayLike | None,
    values: ArrayLike | None,
    widths: Sequence[int] | None,
    nwidths: int,
    mode: int,
    options: WeftPadOptions | None,
    /,
) -> Array: ...
def WeftArray_PadInto(
    x: ArrayLike | None,
    values: ArrayLike | None,
    widths: Sequence[int] | None,
    nwidths: int,
    mode: int,
    options: WeftPadOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftRandom_Create(stream: Handle | None, seed: int, /) -> Handle: ...
def WeftRandom_GetSeed(random: Handle | None, /) -> int: ...
def WeftRandom_GetStream(random: Handle | None, /) -> Handle: ...
def WeftRandom_GetCounter(random: Handle | None, /) -> Array: ...
def WeftRandom_Uniform(
    random: Handle | None,
    dtype: int,
    shape: Sequence[int] | None,
    ndim: int,
    low: float,
    high: float,
    /,
) -> Array: ...
def WeftRandom_UniformInto(
    random: Handle | None,
    low: float,
    high: float,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftRandom_Normal(
    random: Handle | None,
    dtype: int,
    shape: Sequence[int] | None,
    ndim: int,
    mean: float,
    stddev: float,
    /,
) -> Array: ...
def WeftRandom_NormalInto(
    random: Handle | None,
    mean: float,
    stddev: float,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftRandom_Integers(
    random: Handle | None,
    dtype: int,
    shape: Sequence[int] | None,
    ndim: int,
    low: int,
    high: int,
    flags: int,
    /,
) -> Array: ...
def WeftRandom_IntegersInto(
    random: Handle | None,
    low: int,
    high: int,
    flags: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftRandom_Permutation(random: Handle | None, count: int, /) -> Array: ...
def WeftRandom_PermutationInto(random: Handle | None, into: ArrayLike | None, /) -> None: ...
def WeftArray_Reduce(
    reduction: int,
    x: ArrayLike | None,
    axes: Sequence[int] | None,
    naxes: int,
    options: WeftReduceOptions | None,
    /,
) -> Array: ...
def WeftArray_ReduceInto(
    reduction: int,
    x: ArrayLike | None,
    axes: Sequence[int] | None,
    naxes: int,
    options: WeftReduceOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Scan(
    reduction: int,
    x: ArrayLike | None,
    axis: int,
    options: WeftScanOptions | None,
    /,
) -> Array: ...
def WeftArray_ScanInto(
    reduction: int,
    x: ArrayLike | None,
    axis: int,
    options: WeftScanOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_LinearScan(
    a: ArrayLike | None,
    b: ArrayLike | None,
    initial: ArrayLike | None,
    axis: int,
    options: WeftScanOptions | None,
    /,
) -> Array: ...
def WeftArray_LinearScanInto(
    a: ArrayLike | None,
    b: ArrayLike | None,
    initial: ArrayLike | None,
    axis: int,
    options: WeftScanOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_AdjacentDifference(
    op: int,
    x: ArrayLike | None,
    axis: int,
    side: int,
    /,
) -> Array: ...
def WeftArray_AdjacentDifferenceInto(
    op: int,
    x: ArrayLike | None,
    axis: int,
    side: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Diff(x: ArrayLike | None, axis: int, order: int, /) -> Array: ...
def WeftArray_DiffInto(
    x: ArrayLike | None,
    axis: int,
    order: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_SearchSorted(
    sorted: ArrayLike | None,
    values: ArrayLike | None,
    side: int,
    /,
) -> Array: ...
def WeftArray_SearchSortedInto(
    sorted: ArrayLike | None,
    values: ArrayLike | None,
    side: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_IsIn(x: ArrayLike | None, set: ArrayLike | None, flags: int, /) -> Array: ...
def WeftArray_IsInInto(
    x: ArrayLike | None,
    set: ArrayLike | None,
    flags: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Unique(
    x: ArrayLike | None,
    values: bool,
    first: bool,
    inverse: bool,
    counts: bool,
    /,
) -> tuple[Array, Array, Array, Array]: ...
def WeftArray_UniqueWith(
    x: ArrayLike | None,
    flags: int,
    values: bool,
    first: bool,
    inverse: bool,
    counts: bool,
    /,
) -> tuple[Array, Array, Array, Array]: ...
def WeftArray_SegmentedReduce(
    reduction: int,
    x: ArrayLike | None,
    offsets: ArrayLike | None,
    axis: int,
    options: WeftReduceOptions | None,
    /,
) -> Array: ...
def WeftArray_SegmentedReduceInto(
    reduction: int,
    x: ArrayLike | None,
    offsets: ArrayLike | None,
    axis: int,
    options: WeftReduceOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_SegmentedScan(
    reduction: int,
    x: ArrayLike | None,
    offsets: ArrayLike | None,
    axis: int,
    options: WeftScanOptions | None,
    /,
) -> Array: ...
def WeftArray_SegmentedScanInto(
    reduction: int,
    x: ArrayLike | None,
    offsets: ArrayLike | None,
    axis: int,
    options: WeftScanOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_RunLengthEncode(
    x: ArrayLike | None,
    values: bool,
    counts: bool,
    offsets: bool,
    /,
) -> tuple[Array, Array, Array]: ...
def WeftArray_ReduceByKey(
    reduction: int,
    x: ArrayLike | None,
    keys: ArrayLike | None,
    axis: int,
    options: WeftReduceOptions | None,
    run_keys: bool,
    out: bool,
    /,
) -> tuple[Array, Array]: ...
def WeftArray_Select(x: ArrayLike | None, mask: ArrayLike | None, /) -> Array: ...
def WeftArray_SelectInto(
    x: ArrayLike | None,
    mask: ArrayLike | None,
    into: ArrayLike | None,
    count: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_NonZero(x: ArrayLike | None, flags: int, /) -> Array: ...
def WeftArray_NonZeroInto(
    x: ArrayLike | None,
    flags: int,
    into: ArrayLike | None,
    count: ArrayLike | None,
    /,
) -> None: ...
def WeftSide_GetCount() -> int: ...
def WeftSide_FromName(name: str | bytes | None, /) -> int: ...
def WeftSide_GetName(side: int, /) -> str: ...
def WeftConvolveMode_GetCount() -> int: ...
def WeftConvolveMode_FromName(name: str | bytes | None, /) -> int: ...
def WeftConvolveMode_GetName(mode: int, /) -> str: ...
def WeftConvolveEdge_GetCount() -> int: ...
def WeftConvolveEdge_FromName(name: str | bytes | None, /) -> int: ...
def WeftConvolveEdge_GetName(edge: int, /) -> str: ...
def WeftArray_Convolve(
    x: ArrayLike | None,
    kernels: Sequence[ArrayLike],
    count: int,
    fill: ArrayLike | None,
    axes: Sequence[int] | None,
    naxes: int,
    options: WeftConvolveOptions | None,
    /,
) -> Array: ...
def WeftArray_ConvolveInto(
    x: ArrayLike | None,
    kernels: Sequence[ArrayLike],
    count: int,
    fill: ArrayLike | None,
    axes: Sequence[int] | None,
    naxes: int,
    options: WeftConvolveOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_SosFilter(
    x: ArrayLike | None,
    initial: ArrayLike | None,
    axis: int,
    sos: Sequence[float],
    nsections: int,
    out: bool,
    final: bool,
    /,
) -> tuple[Array, Array]: ...
def WeftArray_SosFilterInto(
    x: ArrayLike | None,
    initial: ArrayLike | None,
    axis: int,
    sos: Sequence[float],
    nsections: int,
    into: ArrayLike | None,
    final: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Interp(
    x: ArrayLike | None,
    xp: ArrayLike | None,
    fp: ArrayLike | None,
    left: ArrayLike | None,
    right: ArrayLike | None,
    options: WeftInterpOptions | None,
    /,
) -> Array: ...
def WeftArray_InterpInto(
    x: ArrayLike | None,
    xp: ArrayLike | None,
    fp: ArrayLike | None,
    left: ArrayLike | None,
    right: ArrayLike | None,
    options: WeftInterpOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Gradient(
    x: ArrayLike | None,
    spacing: ArrayLike | None,
    axis: int,
    edge_order: int,
    /,
) -> Array: ...
def WeftArray_GradientInto(
    x: ArrayLike | None,
    spacing: ArrayLike | None,
    axis: int,
    edge_order: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_Sort(x: ArrayLike | None, axis: int, flags: int, /) -> Array: ...
def WeftArray_SortInto(
    x: ArrayLike | None,
    axis: int,
    flags: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_ArgSort(x: ArrayLike | None, axis: int, flags: int, /) -> Array: ...
def WeftArray_ArgSortInto(
    x: ArrayLike | None,
    axis: int,
    flags: int,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_LexSort(
    keys: Sequence[ArrayLike],
    count: int,
    axis: int,
    flags: Sequence[int] | None,
    /,
) -> Array: ...
def WeftArray_LexSortInto(
    keys: Sequence[ArrayLike],
    count: int,
    axis: int,
    flags: Sequence[int] | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftArray_TopK(
    x: ArrayLike | None,
    axis: int,
    k: int,
    flags: int,
    values: bool,
    indices: bool,
    /,
) -> tuple[Array, Array]: ...
def WeftArray_TopKInto(
    x: ArrayLike | None,
    axis: int,
    k: int,
    flags: int,
    values: ArrayLike | None,
    indices: ArrayLike | None,
    /,
) -> None: ...
def WeftQuantileMethod_GetCount() -> int: ...
def WeftQuantileMethod_FromName(name: str | bytes | None, /) -> int: ...
def WeftQuantileMethod_GetName(method: int, /) -> str: ...
def WeftArray_Quantile(
    x: ArrayLike | None,
    q: Sequence[float],
    count: int,
    axes: Sequence[int] | None,
    naxes: int,
    options: WeftQuantileOptions | None,
    /,
) -> Array: ...
def WeftArray_QuantileInto(
    x: ArrayLike | None,
    q: Sequence[float],
    count: int,
    axes: Sequence[int] | None,
    naxes: int,
    options: WeftQuantileOptions | None,
    into: ArrayLike | None,
    /,
) -> None: ...
def WeftStream_Create(device: Handle | None, options: WeftStreamOptions | None, /) -> Handle: ...
def WeftStream_GetDevice(stream: Handle | None, /) -> Handle: ...
def WeftStream_GetNative(stream: Handle | None, /) -> int: ...
def WeftStream_Synchronize(stream: Handle | None, /) -> None: ...
def WeftStream_Query(stream: Handle | None, /) -> int: ...
def WeftStream_WaitEvent(stream: Handle | None, event: Handle | None, /) -> None: ...
def WeftEvent_Record(stream: Handle | None, /) -> Handle: ...
def WeftEvent_Query(event: Handle | None, /) -> int: ...
def WeftEvent_Synchronize(event: Handle | None, /) -> None: ...
def WeftEvent_GetElapsed(start: Handle | None, end: Handle | None, /) -> float: ...
def Weft_GetVersion() -> int: ...
def Weft_GetVersionString() -> str: ...

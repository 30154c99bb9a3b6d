"""Calls any declared function with arguments of any value, valid or not."""

import ctypes
import os
from dataclasses import dataclass, field
from pathlib import Path

from declarations import CONSTANTS, ENUMERATIONS, FUNCTIONS, HANDLES, STRUCTS

LIBRARY_PATH = os.environ.get("WEFT_LIBRARY", Path(__file__).parents[2] / "build/lib/libweft.so")
library = ctypes.CDLL(str(LIBRARY_PATH))

PLAIN_TYPES = {
    "void": None,
    "double": ctypes.c_double,
    "int32_t": ctypes.c_int32,
    "int64_t": ctypes.c_int64,
    "uint32_t": ctypes.c_uint32,
    "uint64_t": ctypes.c_uint64,
    "const char*": ctypes.c_char_p,
    "char*": ctypes.c_char_p,
    **dict.fromkeys(ENUMERATIONS, ctypes.c_int32),
}
DELETER_OFFSETS = {"struct DLManagedTensorVersioned": 16, "struct DLManagedTensor": 56}

RESULT = object()  # In the place of an out-parameter.
UNSET = 0x55  # What each holds before the call.


def c_type(name):
    return PLAIN_TYPES.get(name, ctypes.c_void_p)


STRUCT_TYPES = {
    name: type(name, (ctypes.Structure,), {"_fields_": [(f.name, c_type(f.type)) for f in fields]})
    for name, fields in STRUCTS.items()
}


def options(name, **fields):
    return STRUCT_TYPES[name](ctypes.sizeof(STRUCT_TYPES[name]), **fields)


def release(kind, pointer):
    """Gives up what an out-parameter of this pointee type received."""
    kind = kind.removesuffix("*")
    if pointer and kind in HANDLES:
        getattr(library, f"{kind}_Release")(ctypes.c_void_p(pointer))
    elif pointer and kind in DELETER_OFFSETS:
        deleter = ctypes.c_void_p.from_address(pointer + DELETER_OFFSETS[kind]).value
        ctypes.CFUNCTYPE(None, ctypes.c_void_p)(deleter)(pointer)


@dataclass
class Outcome:
    returned: object = None
    code: int = 0
    message: str = ""
    results: dict = field(default_factory=dict)

    def failed_with(self, *codes):
        return self.code in [CONSTANTS[f"WEFT_ERROR_{code}"] for code in codes]


def converted(parameter, value):
    if value is RESULT:
        return ctypes.pointer(c_type(parameter.pointee)(UNSET))
    if isinstance(value, list):
        item = STRUCT_TYPES.get(parameter.pointee) or c_type(parameter.pointee)
        return (item * len(value))(*value)
    if isinstance(value, ctypes.Structure | ctypes.Array):
        return ctypes.byref(value)
    return c_type(parameter.type)(value)


def attempt(function, arguments, around=lambda invoke: invoke()):
    """The results are the caller's to release. `around` brackets nothing but the call itself."""
    entry = getattr(library, function.name)
    entry.restype = c_type(function.returns)
    values = {each: converted(each, arguments[each.name]) for each in function.parameters}
    outcome = Outcome(around(lambda: entry(*values.values())))
    for parameter, value in values.items():
        if arguments[parameter.name] is RESULT:
            outcome.results[parameter] = value[0]
    if function.can_fail and outcome.returned:
        outcome.code = call("WeftError_GetCode", outcome.returned)
        outcome.message = call("WeftError_GetMessage", outcome.returned).decode()
        call("WeftError_Release", outcome.returned)
    return outcome


class CallError(Exception):
    def __init__(self, outcome):
        super().__init__(outcome.message)
        self.outcome = outcome


def call(name, *values):
    """A call that must work, with its out-parameters left out. Gives the first, or the value."""
    function = FUNCTIONS[name]
    given = iter(values)
    arguments = {
        each.name: RESULT if each.is_result else next(given) for each in function.parameters
    }
    outcome = attempt(function, arguments)
    if outcome.code:
        raise CallError(outcome)
    return next(iter(outcome.results.values()), outcome.returned)


def contents(array):
    data = ctypes.create_string_buffer(call("WeftArray_GetNBytes", array))
    call("WeftArray_ToHost", array, data, len(data))
    return data.raw


def bytes_in_use():
    device = call("WeftDevice_Open", None)
    call("WeftDevice_Synchronize", device)
    return call("WeftDevice_GetPoolStats", device)

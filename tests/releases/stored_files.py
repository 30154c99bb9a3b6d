"""Which files a release leaves for later ones to open. Run as a program, it writes them."""

import ctypes
import sys

from declarations import CONSTANTS
from interface import RELEASES, THIS_RELEASE, declared_in
from raw import call
from samples import COLUMN_MAJOR, NAMED_SAMPLES, SAMPLES

# Each one's format, and the dtype that the format lacks.
ARCHIVES = {
    "plain.npz": ("WEFT_ARCHIVE_FORMAT_NPZ", "bfloat16"),
    "compressed.npz": ("WEFT_ARCHIVE_FORMAT_COMPRESSED_NPZ", "bfloat16"),
    "arrays.safetensors": ("WEFT_ARCHIVE_FORMAT_SAFETENSORS", "complex128"),
}


def folder_of(release):
    return RELEASES / "stored" / release.name


def samples_of(release, lacking):
    """One for each dtype that the release has, and those of other shapes."""
    constants = declared_in(release).constants
    prefix = "WEFT_DTYPE_"
    dtypes = {name.removeprefix(prefix).lower() for name in constants if name.startswith(prefix)}
    assert dtypes <= SAMPLES.keys(), "a dtype has no sample"
    return {name: sample for name, sample in SAMPLES.items() if sample.dtype in dtypes - {lacking}}


def npy_files(release):
    return {f"{name}.npy": sample for name, sample in samples_of(release, "bfloat16").items()}


def archives(release):
    """The members of each."""
    constants = declared_in(release).constants
    return {
        file: samples_of(release, lacking) | NAMED_SAMPLES
        for file, (constant, lacking) in ARCHIVES.items()
        if constant in constants
    }


def array_of(sample, stream):
    dtype = call("WeftDType_FromName", sample.dtype.encode())
    shape = list(sample.shape)
    data = ctypes.create_string_buffer(sample.data)
    array = call("WeftArray_FromHost", stream, dtype, shape, len(shape), data, len(sample.data))
    if sample is not SAMPLES[COLUMN_MAJOR]:
        return array
    turned = call("WeftArray_Copy", call("WeftArray_Transpose", array, [1, 0], 2))
    return call("WeftArray_Transpose", turned, [1, 0], 2)


def write(release):
    """Refuses a release that has its files already."""
    if not call("Weft_GetVersionString").decode().startswith(f"{release.name}."):
        sys.exit(f"the library is not that of {release.name}")
    folder = folder_of(release)
    folder.mkdir(parents=True)
    stream = call("WeftDevice_GetDefaultStream", call("WeftDevice_Open", b"cpu"))
    for file, sample in npy_files(release).items():
        call("WeftArray_SaveNpy", array_of(sample, stream), bytes(folder / file))
    for file, members in archives(release).items():
        arrays = [array_of(sample, stream) for sample in members.values()]
        names = (ctypes.c_char_p * len(members))(*(name.encode() for name in members))
        kind = CONSTANTS[ARCHIVES[file][0]]
        call("WeftArchive_Save", arrays, names, len(members), bytes(folder / file), kind)


if __name__ == "__main__":
    write(THIS_RELEASE)

"""The files that each release wrote still load, with every bit as it was."""

import ctypes

import pytest

import raw
from interface import RECORDED
from raw import call
from samples import Sample
from stored_files import archives, folder_of, npy_files


def each_file(files_of):
    cases = [
        pytest.param(folder_of(release) / file, wanted, id=f"{release.name}/{file}")
        for release in RECORDED
        for file, wanted in files_of(release).items()
    ]
    return pytest.mark.parametrize(("path", "wanted"), cases)


@pytest.fixture(scope="module")
def stream():
    device = call("WeftDevice_Open", None)
    yield call("WeftDevice_GetDefaultStream", device)
    raw.release("WeftDevice", device)


def as_sample(array):
    """Releases the array."""
    extents = ctypes.cast(call("WeftArray_GetShape", array), ctypes.POINTER(ctypes.c_int64))
    sample = Sample(
        call("WeftDType_GetName", call("WeftArray_GetDType", array)).decode(),
        tuple(extents[axis] for axis in range(call("WeftArray_GetNDim", array))),
        raw.contents(array),
    )
    raw.release("WeftArray", array)
    return sample


def members_of(path, stream):
    archive = call("WeftArchive_Open", bytes(path))
    count = call("WeftArchive_GetCount", archive)
    names = [call("WeftArchive_GetName", archive, index) for index in range(count)]
    members = {
        name.decode(): as_sample(call("WeftArchive_Load", archive, name, stream, None))
        for name in names
    }
    raw.release("WeftArchive", archive)
    return members


@each_file(npy_files)
def test_a_npy_file_loads(path, wanted, stream):
    assert as_sample(call("WeftArray_LoadNpy", stream, bytes(path))) == wanted
    assert members_of(path, stream) == {"arr_0": wanted}


@each_file(archives)
def test_an_archive_loads(path, wanted, stream):
    assert members_of(path, stream) == wanted

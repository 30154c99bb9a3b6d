"""Opening and closing the library."""

import subprocess
import sys
from pathlib import Path

import raw

# The thread ends, and the process exits, after the library's last handle is closed.
CLOSE_WHILE_IN_USE = """
import _ctypes, ctypes, threading
import raw
from scene import Scene

scene = Scene(300, 1000)
wanted = raw.contents(scene.x)
used, closed = threading.Event(), threading.Event()

def work():
    raw.call("WeftArray_Release", raw.call("WeftArray_Copy", scene.x))
    used.set()
    closed.wait()

thread = threading.Thread(target=work)
thread.start()
used.wait()
for _ in range(200):
    _ctypes.dlclose(raw.library._handle)
    raw.library = ctypes.CDLL(str(raw.LIBRARY_PATH))
    assert raw.call("WeftArray_GetNBytes", scene.x) == len(wanted)
assert raw.contents(scene.x) == wanted
_ctypes.dlclose(raw.library._handle)
closed.set()
thread.join()
"""


def test_dlclose_is_harmless():
    command = [sys.executable, "-c", CLOSE_WHILE_IN_USE]
    result = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, check=False)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")


def test_no_cuda_library_is_needed_to_load():
    dynamic = subprocess.check_output(["readelf", "--dynamic", raw.LIBRARY_PATH], text=True)
    needed = [line.split("[")[1] for line in dynamic.splitlines() if "(NEEDED)" in line]
    assert any(name.startswith("libc.so") for name in needed)
    assert not [name for name in needed if name.startswith(("libcu", "libnv", "libnccl"))]


def test_the_library_can_start_no_program():
    command = ["nm", "--dynamic", "--undefined-only", "--format=just-symbols", raw.LIBRARY_PATH]
    symbols = {line.split("@")[0] for line in subprocess.check_output(command, text=True).split()}
    assert "dlopen" in symbols
    starters = ("system", "popen", "exec", "fexecve", "posix_spawn", "wordexp")
    assert not [name for name in symbols if name.startswith(starters)]

"""Finds the largest step in a signal, on the best device.

    python3 demo.py FILE.npy

WEFT_LIBRARY is the path of libweft, if the system does not find it.
"""

import sys

import weft


def describe_signal(device: weft.Device, path: str) -> None:
    x = device.load(path)
    print(f"array          {x.dtype} {x.shape}")
    print(f"nbytes         {x.nbytes}")

    # In float64 no step wraps around. Element 0 of an adjacent difference is no step.
    steps = weft.adjacent_difference(x.astype("float64").reshape([-1]))[1:]
    print("first steps   ", *steps[:3].numpy())
    position = int(weft.reduce("argmax", weft.apply("abs", steps), skip_nan=True).numpy())
    if position < 0:
        print("largest step   none")
    else:
        print(f"largest step   {steps[position].numpy()} at index {position + 1}")


def main(path: str) -> None:
    device = weft.Device()
    print(f"device         {device.name}")
    print(f"global memory  {device.global_mem_size}")
    print(f"local memory   {device.local_mem_size}")
    describe_signal(device, path)  # Its arrays are released as it returns.
    print(f"bytes in use   {device.bytes_in_use}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: demo.py FILE.npy")
    try:
        main(sys.argv[1])
    except weft.Error as error:
        sys.exit(f"demo: {error}")

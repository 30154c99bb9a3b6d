"""What the commands share: lists as options, and lines of progress."""

import sys
import time

START = time.monotonic()


def say(message: str) -> None:
    sys.stderr.write(f"{time.monotonic() - START:5.1f} s  {message}\n")
    sys.stderr.flush()


def comma_list(text: str) -> list[str]:
    return [item for item in text.split(",") if item]


def number_list(text: str) -> list[int]:
    return [int(item) for item in text.split(",")]

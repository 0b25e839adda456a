"""Work for the queue's tests. It is apart from them so that the child need not import pytest."""

import time

from fairdash.errors import InputError


def add(first, *, second, progress):
    print("a library that prints must not disturb the messages")
    progress(0.5, "Adding", step=1)
    return first + second


def linger(*, progress):
    progress(0.1, "Waiting")
    time.sleep(300)


def refuse(*, progress):
    raise InputError("Cause. Remedy.")

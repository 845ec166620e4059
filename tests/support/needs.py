"""What a test needs of the machine: a skip elsewhere, and a failure in CI."""

import os

import pytest


def need(condition, why):
    if condition:
        return
    if os.environ.get("CI"):
        pytest.fail(f"CI must not skip this test: {why}")
    pytest.skip(why)

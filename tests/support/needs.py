"""What a test needs of the machine. In CI nothing may be missing."""

import os

import pytest


def need(condition, why):
    """Skip unless `condition` holds; with CI set, fail in its place."""
    if condition:
        return
    if os.environ.get("CI"):
        pytest.fail(why, pytrace=False)
    pytest.skip(why)

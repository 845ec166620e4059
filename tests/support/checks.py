"""Several checks on one costly set-up, where a failure does not hide the checks after it."""

from contextlib import contextmanager


@contextmanager
def separate_checks():
    """Gives `check`, for `with check("name"):`. The failures are raised together at the end."""
    failures = []

    @contextmanager
    def check(name):
        try:
            yield
        except Exception as failure:
            failure.add_note(f"In the check: {name}")
            failures.append(failure)

    try:
        yield check
    finally:
        if failures:
            raise ExceptionGroup("some checks failed", failures)

"""The screens that a digit opens. Each is imported when it is first opened."""

from typing import NamedTuple


class Address(NamedTuple):
    key: str
    # Its folder in `screens`, where `screen.py` has the class `<Title>Screen`.
    name: str

    @property
    def title(self) -> str:
        return self.name.capitalize()


PLACES = (
    Address("1", "cases"),
    Address("2", "groups"),
    Address("3", "goldens"),
    Address("4", "simulations"),
    Address("5", "calls"),
    Address("6", "judges"),
    Address("7", "monitors"),
    Address("8", "memory"),
    Address("9", "settings"),
)

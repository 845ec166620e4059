"""The screens that a digit opens. Each is imported when it is first opened."""

from typing import NamedTuple


class MainScreen(NamedTuple):
    key: str
    # Its folder in `screens`, where `screen.py` has the class `<Title>Screen`.
    name: str

    @property
    def title(self) -> str:
        return self.name.capitalize()


MAIN_SCREENS = (
    MainScreen("0", "today"),
    MainScreen("1", "cases"),
    MainScreen("2", "groups"),
    MainScreen("3", "goldens"),
    MainScreen("4", "simulations"),
    MainScreen("5", "calls"),
    MainScreen("6", "judges"),
    MainScreen("7", "monitors"),
    MainScreen("8", "memory"),
    MainScreen("9", "settings"),
)
# For a narrow window, in the order in which they are used.
SHORT_TITLES = {"simulations": "Sims", "memory": "Mem", "settings": "Set", "monitors": "Mon"}

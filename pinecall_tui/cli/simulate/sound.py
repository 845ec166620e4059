"""Hearing, from a shell, the simulation that is being printed."""

from typing import TYPE_CHECKING

from pinecall_tui import audio
from pinecall_tui.actions.calls.listen import take_seat
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.simulations.simulate import Simulation
from pinecall_tui.cli import output
from pinecall_tui.core.errors import Problem

if TYPE_CHECKING:
    from pinecall_tui.audio.live import LiveSound


class Ear:
    """Whatever goes wrong with the sound is one line, and the call goes on."""

    def __init__(self, session: Session, *, is_on: bool) -> None:
        self._session = session
        self._sound: LiveSound | None = None
        self._heard: Simulation | None = None
        self._said: set[str] = set()
        if is_on:
            # The agent speaks as soon as the room opens, which is too late for a slow import.
            try:
                audio.live.preload()
                self._sound = audio.live.LiveSound(session.config.audio_device)
            except Problem as problem:
                self._say(str(problem))

    def follow(self, simulation: Simulation) -> None:
        if self._sound is None:
            return
        wanted = simulation if simulation.is_room_open else None
        if wanted is not self._heard:
            self._heard = wanted
            self._move(self._sound, wanted)
        self._say(self._sound.problem)

    def close(self) -> None:
        if self._sound:
            self._sound.close()

    def _move(self, sound: "LiveSound", simulation: Simulation | None) -> None:
        if not (simulation and simulation.call_id):
            sound.leave()
            return
        try:
            sound.listen(take_seat(self._session, simulation.call_id, simulation.env))
        except Problem as problem:
            self._say(f"No sound. {problem}")

    def _say(self, problem: str | None) -> None:
        if problem and problem not in self._said:
            self._said.add(problem)
            output.warn(problem)

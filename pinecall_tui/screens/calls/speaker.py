"""The app's controls for the speaker: volume, mute, the device picker and the level meters."""

from pinecall_tui import audio, widgets
from pinecall_tui.actions import calls
from pinecall_tui.core.text import one_line
from pinecall_tui.screens.frame.context import AppContext, post
from pinecall_tui.views.calls.meters import meter_spans
from pinecall_tui.views.lines import Span, line


def sound_of(context: AppContext) -> "SoundControls":
    return context.shared(SoundControls)


class SoundControls:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self.speaker = calls.speaker.Speaker(context.session)
        audio.output.after_scan.append(self._repaint_soon)
        context.at_stop(self._close)

    def meter_spans(self, width: int) -> list[Span]:
        speaker = self.speaker
        return meter_spans(speaker.levels(), 0 if speaker.is_muted else speaker.percent, width)

    def problem_spans(self) -> list[Span]:
        problem = self.speaker.problem
        return [(one_line(problem), "warn")] if problem else []

    def toggle_mute(self) -> None:
        self.speaker.toggle_mute()
        self._say_volume()

    def louder(self) -> None:
        self.speaker.step_volume(1)
        self._say_volume()

    def quieter(self) -> None:
        self.speaker.step_volume(-1)
        self._say_volume()

    def ask_for_device(self) -> None:
        find_devices = audio.output.output_devices
        self._context.work("Looking for output devices", find_devices, self._offer_devices)

    def _offer_devices(self, names: list[str]) -> None:
        if not names:
            raise audio.output.NoSound(audio.output.NO_DEVICE)
        choices, device = [None, *names], self.speaker.device
        options: list[tuple[str | None, list[Span]]] = [
            (name, [(one_line(name or "The system's default"), "plain")]) for name in choices
        ]
        note = line(("Until you quit. Set audio_device in the config file to keep it.", "muted"))
        cursor = choices.index(device) if device in choices else 0
        picker = widgets.dialogs.Picker(
            "Output device", options, self._use_device, lines=[note], cursor=cursor
        )
        self._context.app.push_screen(picker)

    def _use_device(self, name: str | None) -> None:
        self.speaker.use_device(name)
        self._context.say(f"Sound goes to {name or 'the default device'}.", "good")

    def _say_volume(self) -> None:
        speaker = self.speaker
        self._context.say("Muted." if speaker.is_muted else f"Volume {speaker.percent}%.")

    def _repaint_soon(self) -> None:
        post(self._context.app, self._context.app.refresh)

    def _close(self) -> None:
        audio.output.after_scan.remove(self._repaint_soon)
        self.speaker.close()

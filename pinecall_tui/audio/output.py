"""The speaker, through PortAudio. Nothing here, or anywhere else, opens an input."""

import atexit
import contextlib
import ctypes
import functools
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import has_words, listed, one_line

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Samples: TypeAlias = "NDArray[np.float32]"
Source: TypeAlias = Callable[[int], Samples]

_LATENCY_S = 0.04
_BLOCKS_A_SECOND = 100
# Some systems never report an unplugged device: they only stop asking for sound.
_STALL_S = 3.0
_CLOSE_S = 0.5
_LOCK_WAIT_S = 10.0
NO_DEVICE = (
    "No sound: this machine has no output device. Connect one, or run where the speakers are."
)
_NO_ALSA = "No sound: ALSA's config defines no device. Check ALSA_CONFIG_PATH, or reinstall ALSA."
_STOCK_ALSA_CONFIG = Path("/usr/share/alsa/alsa.conf")
_PROBE = "import ctypes; ctypes.CDLL('libportaudio.so.2').Pa_Initialize()"
_LOST = "No sound: the output device was lost. Connect it again, or choose another."

# PortAudio may be called from one thread at a time.
_LOCK = threading.RLock()
_open_outputs: set["Output"] = set()
# PortAudio starts with stderr turned away, and an app that paints there must then paint again.
after_scan: list[Callable[[], object]] = []


class NoSound(Problem):
    """One line: why there is no sound, and how to get it."""


class Output:
    """A playing stream. `source` and `on_lost` are called on other threads."""

    def __init__(
        self, source: Source, rate: int, device: int, on_lost: Callable[[NoSound], object]
    ) -> None:
        self._source, self._on_lost = source, on_lost
        self._is_closed = False
        self._ended = threading.Event()
        self._why = NoSound(_LOST)
        self._blocks = 0
        # How often the device ran dry.
        self.underruns = 0
        # A Bluetooth headset in its hands-free mode has one channel.
        self._is_mono = _portaudio().query_devices(device)["max_output_channels"] == 1
        self._stream = _start_stream(
            device=device,
            channels=1 if self._is_mono else 2,
            samplerate=rate,
            blocksize=rate // _BLOCKS_A_SECOND,
            callback=self._fill,
            finished_callback=self._ended.set,
        )
        self.latency_s = float(self._stream.latency)
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        _open_outputs.add(self)
        self._watcher.start()

    def close(self, wait_s: float = _CLOSE_S) -> None:
        """Prompt even when the device hangs."""
        self._is_closed = True
        self._ended.set()
        if threading.current_thread() is not self._watcher:
            self._watcher.join(wait_s)

    def _fill(self, block: Samples, frames: int, _time: object, status: Any) -> None:
        self._blocks += 1
        self.underruns += status.output_underflow
        try:
            if self._ended.is_set():
                block.fill(0)
            elif self._is_mono:
                block[:, 0] = self._source(frames).mean(axis=1)
            else:
                block[:] = self._source(frames)
        except Exception as error:
            # Left to PortAudio's thread, it would be printed over the screen.
            block.fill(0)
            self._why = NoSound(one_line(f"No sound: {error}"))
            self._ended.set()

    def _watch(self) -> None:
        blocks, quiet_s, step_s = 0, 0.0, 0.25
        # Counted in steps, so that a suspended process is not taken for a lost device.
        while not self._ended.wait(step_s) and quiet_s < _STALL_S:
            blocks, quiet_s = self._blocks, quiet_s + step_s if self._blocks == blocks else 0.0
        self._ended.set()
        if not self._is_closed:
            self._on_lost(self._why)
        with _LOCK:
            # Closing a running stream cancels its thread, which is fatal inside Python.
            if quiet_s < _STALL_S:
                self._stream.stop()
            self._stream.close()
            _open_outputs.discard(self)


def open_output(
    source: Source,
    *,
    rate: int,
    device: str | None = None,
    on_lost: Callable[[NoSound], object] = lambda _: None,
) -> Output:
    """Plays `source(frames)`, float32 of shape (frames, 2), until it is closed or lost."""
    with _locked():
        try:
            return Output(source, rate, _index_of(device), on_lost)
        except NoSound:
            _scan_again()
            return Output(source, rate, _index_of(device), on_lost)


def output_devices() -> list[str]:
    with _locked():
        _scan_again()
        return list(_devices())


def device_in_use(wanted: str | None = None) -> str:
    """The name of the device that would play."""
    with _locked():
        _scan_again()
        return str(_portaudio().query_devices(_index_of(wanted))["name"])


def load_portaudio() -> None:
    """Blocks. It is loaded on first use anyway; this is for doing so ahead of time."""
    with _locked():
        _portaudio()


def _portaudio() -> Any:
    is_new = "sounddevice" not in sys.modules
    if is_new and _would_abort():
        raise NoSound(_NO_ALSA)
    _quieten_c_libraries()
    try:
        # Importing it starts PortAudio, so it comes after the checks above.
        sounddevice = import_module("sounddevice")
    except (OSError, ImportError):
        raise NoSound(
            "No sound: PortAudio is not installed. Install libportaudio2 (or portaudio)."
        ) from None
    except Exception as error:
        # Its own error class, which cannot be named while the import fails.
        raise NoSound(f"No sound: {error}. Check the system's sound server.") from None
    finally:
        if is_new:
            _notify_scan()
    _end_safely_at_exit(sounddevice._exit_handler)
    return sounddevice


def _would_abort() -> bool:
    """PortAudio aborts on an ALSA config with no device, so a child tries any but the stock one."""
    is_stock = "ALSA_CONFIG_PATH" not in os.environ and _STOCK_ALSA_CONFIG.exists()
    if sys.platform != "linux" or is_stock:
        return False
    argv, quiet = [sys.executable, "-I", "-S", "-c", _PROBE], subprocess.DEVNULL
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        tried = subprocess.run(
            argv, stdin=quiet, stdout=quiet, stderr=quiet, timeout=_LOCK_WAIT_S, check=False
        )
        return tried.returncode == -signal.SIGABRT
    return False


@contextlib.contextmanager
def _locked() -> Iterator[None]:
    if not _LOCK.acquire(timeout=_LOCK_WAIT_S):
        raise NoSound("No sound: the output device does not answer. Connect it again.")
    try:
        yield
    finally:
        _LOCK.release()


@functools.cache
def _end_safely_at_exit(end_portaudio: Callable[[], object]) -> None:
    """Ending PortAudio at exit while a stream plays or closes can crash the process."""

    def end() -> None:
        # On a busy machine a stream takes its time to stop, and must not call into a dead Python.
        for output in list(_open_outputs):
            output.close(_STALL_S)
        # Never given back: no thread may call PortAudio after this.
        if _LOCK.acquire(timeout=_CLOSE_S) and not _open_outputs:
            end_portaudio()

    atexit.unregister(end_portaudio)
    atexit.register(end)


def _notify_scan() -> None:
    for action in after_scan:
        action()


def _scan_again() -> None:
    """PortAudio lists the devices once, as it starts; a restart would end what is playing."""
    was_loaded = "sounddevice" in sys.modules
    portaudio = _portaudio()
    if not was_loaded or _open_outputs:
        return
    try:
        if portaudio._initialized:
            portaudio._terminate()
        portaudio._initialize()
    except portaudio.PortAudioError as error:
        raise NoSound(f"No sound: {error}. Check the system's sound server.") from None
    finally:
        _notify_scan()


def _devices() -> dict[str, int]:
    portaudio = _portaudio()
    found: dict[str, int] = {}
    for device in portaudio.query_devices() if portaudio._initialized else ():
        if device["max_output_channels"]:
            found.setdefault(device["name"], device["index"])
    return found


def _index_of(wanted: str | None) -> int:
    """By its whole name, or else by a part of it in any case."""
    if not (devices := _devices()):
        raise NoSound(NO_DEVICE)
    if not wanted:
        default = int(_portaudio().default.device["output"])
        return default if default >= 0 else next(iter(devices.values()))
    like = [name for name in devices if has_words(name, wanted)]
    if not like:
        sentence = f'No sound: no output device is named "{wanted}". Set audio_device to one of: '
        raise NoSound(one_line(f"{sentence}{listed(list(devices))}."))
    return devices[wanted if wanted in devices else like[0]]


def _start_stream(**settings: Any) -> Any:
    portaudio, stream = _portaudio(), None
    try:
        stream = portaudio.OutputStream(dtype="float32", latency=_LATENCY_S, **settings)
        stream.start()
    except portaudio.PortAudioError as error:
        if stream is not None:
            stream.close()
        why = str(error.args[0]).rpartition(": ")[2].lower()
        raise NoSound(f"No sound: the device did not open ({why}). Choose another.") from None
    return stream


@functools.cache
def _quieten_c_libraries() -> None:
    """ALSA and PortAudio print to C's `stderr`. Only that moves: the app paints on its file."""
    if "CS_GNU_LIBC_VERSION" not in getattr(os, "confstr_names", ()):
        return
    libc = ctypes.CDLL(None)
    if hasattr(libc, "gnu_get_libc_version"):
        libc.fopen.restype = ctypes.c_void_p
        if nowhere := libc.fopen(os.fsencode(os.devnull), b"we"):
            ctypes.c_void_p.in_dll(libc, "stderr").value = nowhere

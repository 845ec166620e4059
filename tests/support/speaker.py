"""A speaker that can be read back: real PortAudio and ALSA, playing into a paced FIFO."""

import ctypes.util
import os
import select
import sys
import threading
import time

RATE = 48_000
_BYTES_A_SECOND = RATE * 4
_DEVICE = """pcm.!%s { type plug; slave { format S16_LE; rate 48000; channels 2
    pcm { type file; slave.pcm { type null }; format raw; file "%s" } } }
"""
# As on a machine with no sound card. With no default at all, PortAudio 19.6 aborts.
_NO_CARD = "pcm.!default { type hw; card 31 }"


def has_portaudio():
    return sys.platform == "linux" and bool(ctypes.util.find_library("portaudio"))


class Speaker:
    """With `environment` set, it is the only device, named both "default" and "headset"."""

    def __init__(self, folder):
        self._fifo, self._config = folder / "speaker", folder / "alsa.conf"
        self.environment = {"ALSA_CONFIG_PATH": str(self._config)}
        # Grows in real time while something plays: int16, stereo, 48 kHz.
        self.heard = bytearray()
        os.mkfifo(self._fifo)
        self.plug_in()

    def plug_in(self):
        import fcntl

        self._fd = os.open(self._fifo, os.O_RDWR)
        fcntl.fcntl(self._fd, fcntl.F_SETPIPE_SZ, 4096)
        self._configure("".join(_DEVICE % (name, self._fifo) for name in ("default", "headset")))
        self._unplugged = threading.Event()
        self._thread = threading.Thread(target=self._drain, daemon=True)
        self._thread.start()

    def unplug(self):
        """What is playing fails, and the machine is left with no device."""
        if not self._unplugged.is_set():
            self._configure(_NO_CARD)
            self._unplugged.set()
            self._thread.join()
            os.close(self._fd)

    @property
    def seconds(self):
        return len(self.heard) / _BYTES_A_SECOND

    def samples(self, from_s=0.0):
        """Floats of shape (frames, 2): left, right."""
        import numpy as np

        heard = self.heard[round(from_s * RATE) * 4 : len(self.heard) // 4 * 4]
        return np.frombuffer(heard, np.int16).reshape(-1, 2) / 32768

    def strength(self, hertz, last_s=0.2):
        """A tone's amplitude on the left and on the right, lately."""
        import numpy as np

        frames = RATE // 50
        heard = self.samples(max(self.seconds - last_s, 0))
        blocks = heard[: len(heard) // frames * frames].reshape(-1, frames, 2)
        if not len(blocks):
            return (0.0, 0.0)
        wave = np.hanning(frames) * np.exp(-2j * np.pi * hertz * np.arange(frames) / RATE)
        return tuple(np.abs(np.einsum("bfc,f->bc", blocks, wave)).mean(axis=0) * 4 / frames)

    def _configure(self, text):
        # ALSA reads its config again only when it is another file, or a second newer.
        draft = self._config.with_suffix(".new")
        draft.write_text(text)
        draft.replace(self._config)

    def _drain(self):
        due = 0.0
        while not self._unplugged.is_set():
            if select.select([self._fd], [], [], 0.05)[0]:
                chunk = os.read(self._fd, 1920)
                self.heard.extend(chunk)
                due = max(due, time.monotonic() - 0.05) + len(chunk) / _BYTES_A_SECOND
                time.sleep(max(0, due - time.monotonic()))

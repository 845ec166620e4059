"""A recording on disk, decoded a block at a time: the caller is left, and the agent right."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile

from pinecall_tui.audio.output import Samples
from pinecall_tui.core.errors import Problem

_BLOCK_S = 0.1
# A longer recording is sampled for its waveform, with this many probes at most.
_READ_WHOLE_S = 90
_MAX_PROBES = 120
_PROBE_S = 0.4


class Recording:
    """It keeps no file open, so any thread may use it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explained(), soundfile.SoundFile(path) as file:
            self.rate: int = file.samplerate
            self.frames: int = file.frames
        self.duration_s = self.frames / self.rate

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError:
            if not self.path.exists():
                raise Problem("The recording has left the cache. Open the call again.") from None
            raise Problem(
                f"The recording is damaged, or is not sound. Delete {self.path} to fetch it again."
            ) from None

    def blocks(self, first_frame: int = 0) -> Generator[Samples, None, None]:
        """Stereo, from that frame to the end of what there is."""
        if first_frame >= self.frames:
            return
        with self._explained(), soundfile.SoundFile(self.path) as file:
            file.seek(first_frame)
            size = round(self.rate * _BLOCK_S)
            while len(block := file.read(size, "float32", always_2d=True)):
                yield _stereo(block)

    def peaks(self, columns: int) -> tuple[list[float], list[float]]:
        """The caller's and the agent's loudest sample in each column, from 0 to 1."""
        is_short = self.duration_s <= _READ_WHOLE_S
        parts = columns if is_short else min(columns, _MAX_PROBES)
        edges = np.linspace(0, self.frames, parts + 1).astype(int)
        levels = np.zeros((parts, 2), np.float32)
        with self._explained(), soundfile.SoundFile(self.path) as file:
            for part, size in enumerate(np.diff(edges).tolist()):
                if not is_short:
                    file.seek(int(edges[part]))
                wanted = size if is_short else min(size, round(self.rate * _PROBE_S))
                block = _stereo(file.read(wanted, "float32", always_2d=True))
                levels[part] = np.abs(block).max(axis=0, initial=0)
        caller, agent = levels[np.arange(columns) * parts // max(columns, 1)].clip(0, 1).T.tolist()
        return caller, agent


def _stereo(block: Samples) -> Samples:
    return block.repeat(2, axis=1) if block.shape[1] == 1 else block[:, :2]

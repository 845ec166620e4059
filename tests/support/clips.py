"""The demo's clips, and a recording of any length made from one without encoding it all."""

import json
import struct
import zlib
from pathlib import Path

import pinecall_tui.demo

CLIPS = Path(pinecall_tui.demo.__file__).parent / "server" / "clips"
CLIP = CLIPS / "guessed-price.ogg"
LINES = json.loads(CLIP.with_suffix(".json").read_text())["lines"]
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def write_long_recording(path, seconds):
    """The clip's first page of speech over and over, with the Ogg counters running on."""
    pages = [b"OggS" + page for page in CLIP.read_bytes().split(b"OggS")[1:]]
    head, tags, pause, sound = pages[:4]
    step = struct.unpack_from("<q", sound, 6)[0] - struct.unpack_from("<q", pause, 6)[0]
    count = -(-seconds * 48_000 // step)
    with path.open("wb") as file:
        file.write(head + tags)
        for number in range(1, count + 1):
            page = bytearray(sound)
            struct.pack_into("<Bq", page, 5, 4 * (number == count), number * step)
            struct.pack_into("<II", page, 18, number + 1, 0)
            struct.pack_into("<I", page, 22, _ogg_checksum(page))
            file.write(page)
    return path


def _ogg_checksum(page):
    """zlib's polynomial, with the bits the other way round and no inversion."""
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return int(f"{mirrored:032b}"[::-1], 2)

"""Have the gateway's own code count each day again, in the process that has already imported it.

The two sides meet at a named pipe: opening it is the request, and what is written is the answer.
"""

import asyncio
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

PIPE = Path("recount.pipe")  # both sides run in the demo's home
DONE = b"done"


def offer_recount(recount: Callable[[], None]) -> None:
    """In the gateway's process, before it serves. It answers once."""

    def answer() -> None:
        with PIPE.open("wb") as pipe:
            PIPE.unlink()
            recount()
            pipe.write(DONE)

    PIPE.unlink(missing_ok=True)
    os.mkfifo(PIPE, 0o600)
    threading.Thread(target=answer, daemon=True).start()


async def request_recount() -> None:
    # A thread that waits on the pipe could not be ended if the gateway stopped.
    reader = await asyncio.create_subprocess_exec("cat", PIPE, stdout=asyncio.subprocess.PIPE)
    try:
        answer, _ = await reader.communicate()
    finally:
        with suppress(ProcessLookupError):
            reader.kill()
    if answer != DONE:
        raise RuntimeError("the gateway could not count the demo's history")

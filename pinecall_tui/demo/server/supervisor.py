"""The one process that owns the demo's services, and stops them when its last user is gone."""

import asyncio
import fcntl
import json
import os
import shutil
import signal
import sys
import tempfile
import threading
from contextlib import AsyncExitStack
from pathlib import Path

from . import postgres
from .processes import Processes, StartFailed
from .state import State
from .voice.machine import check_machine

START_WITHIN_S = 600


class Supervisor:
    def __init__(self, home: Path, database: Path, contents: str, espeak: str | None) -> None:
        self.home = home
        self.database = database
        self.is_demo = contents == "demo"
        self.espeak = espeak  # given for spoken calls
        self.processes = Processes(home)
        saved = State.load(home) if postgres.has_database(database) else None
        self.is_first_start = saved is None
        self.state = saved or State()

    def report(self, **event: object) -> None:
        with (self.home / "progress.jsonl").open("a") as progress:
            progress.write(json.dumps(event) + "\n")

    def start_processes(self) -> None:
        self.processes.end_leftovers()
        if self.espeak:
            check_machine()
        self.state.choose_ports(voice=bool(self.espeak))
        os.environ.update(self.state.gateway_variables(self.home))
        (self.home / ".env").touch()  # the gateway reads the nearest .env at or above its folder
        gateway = [sys.executable, "-m", f"{__package__}.gateway"]
        if self.is_first_start:
            self.report(step="Creating the database")
            (self.home / "state.json").unlink(missing_ok=True)
            for folder in ("recordings", "wal"):
                shutil.rmtree(self.home / folder, ignore_errors=True)
            postgres.create_database(self.database, self.state)
            gateway += ["first-start", "recount"] if self.is_demo else ["first-start"]
        self.report(step="Starting Postgres, the gateway and the scripted model")
        postgres.start_postgres(self.processes, self.database, self.state)
        self.processes.start("gateway", gateway, "TERM")

    async def serve(self) -> None:
        """Everything that runs in this process: the model, the agents and the callers."""
        # Imported only now, while the gateway is busy with its own slow import.
        from . import seed, traffic  # noqa: PLC0415
        from .stage import open_stage  # noqa: PLC0415
        from .voice.worker import start_voice  # noqa: PLC0415

        async with AsyncExitStack() as stack:
            async with asyncio.timeout(START_WITHIN_S):
                stage = await stack.enter_async_context(open_stage(self.state, self.espeak))
                if self.is_demo and self.is_first_start:
                    await seed.fill_demo(stage, lambda step: self.report(step=step))
                elif self.is_demo:
                    await seed.start_agents(stage)
                if self.is_demo:
                    await traffic.prepare(stage)
                if self.espeak:
                    self.report(step="Starting the room stand-in and the voice worker")
                    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
                    await start_voice(stage, self.processes, stack.enter_context(scratch))
            self.state.save(self.home)
            self.report(ready=True)
            await (traffic.keep_calling(stage) if self.is_demo else asyncio.Future())

    async def watch_processes(self) -> None:
        while True:
            self.processes.check()
            await asyncio.sleep(0.25)

    async def run(self) -> None:
        """Serve until the users are gone, a signal comes or a service fails."""
        loop, leaving = asyncio.get_running_loop(), asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            loop.add_signal_handler(number, leaving.set)
        threading.Thread(target=self.wait_for_last_user, daemon=True).start()
        self.start_processes()
        work = (self.serve(), self.watch_processes(), leaving.wait())
        tasks = [asyncio.create_task(job) for job in work]
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        self.processes.check()  # a dead service explains whatever else went wrong
        for task in done:
            task.result()

    def wait_for_last_user(self) -> None:
        # Never closed: locked until we exit, it keeps a new user waiting while the services stop.
        users = os.open(self.home / "users.lock", os.O_RDONLY)
        fcntl.flock(users, fcntl.LOCK_EX)
        os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    home, database, contents, espeak = sys.argv[1:]
    supervisor = Supervisor(Path(home), Path(database), contents, espeak or None)
    try:
        asyncio.run(supervisor.run())
    except StartFailed as failure:
        supervisor.report(failed=str(failure))
    except Exception as failure:
        supervisor.report(
            failed=f"The demo could not start ({failure!r}). See {home}/supervisor.log, "
            "or start over with --reset."
        )
        raise
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        supervisor.processes.stop()


if __name__ == "__main__":
    main()

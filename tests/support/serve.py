"""Keep gateways running, so that a test run named in PINECALL_TEST_GATEWAY starts at once.

python -m tests.support.serve FILE [--count N]
"""

import argparse
import json
import signal
from contextlib import ExitStack, suppress
from pathlib import Path

from pinecall_tui.demo.services import run_services
from tests.support.gateway import make_fresh_home


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--count", type=int, default=1, help="one for each pytest process")
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        homes = []
        for _ in range(args.count):
            home = stack.enter_context(make_fresh_home())
            stack.enter_context(run_services(home, "empty", print))
            homes.append(str(home))
            args.file.write_text(json.dumps({"homes": homes}))
        print(f"export PINECALL_TEST_GATEWAY={args.file.absolute()}", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()

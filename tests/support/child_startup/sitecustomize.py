"""Python runs this first in each process that a test starts, since it is on their PYTHONPATH."""

import atexit
import gc
import sys

# Collecting while modules load, and again at exit, is much of a short process's time.
gc.set_threshold(50_000)
atexit.register(gc.freeze)

if "pinecall.serve" in sys.orig_argv:
    sys.modules["httpx._main"] = None  # httpx's optional command line, which loads rich and click

"""The real gateway, unchanged. Its operator verbs run first, here, to share one slow import."""

import asyncio
import gc
import importlib
import io
import json
import os
import sys
from pathlib import Path
from typing import Any

import asyncpg

from .recount import offer_recount
from .tuning import tune_libraries

COLLECT_EVERY = 50_000  # new objects
PRICES = {"desk-hasty": 1, "desk-careful": 3, "umpire": 1, "actor": 1}


def describe_providers(url: str) -> dict[str, Any]:
    """The gateway's catalogue of models, every one of them the scripted server at `url`."""
    stages = {"llm": "desk-hasty", "stt": "silent", "tts": "silent"}
    tuning: dict[str, dict[str, Any]] = {
        f"{stage}/openai": {"options": {"base_url": url}} for stage in stages
    }
    tuning["stt/openai"]["turn_model"] = "v1-mini"  # ships in a wheel; the default is a download
    return {
        "defaults": {stage: {"vendor": "openai", "model": name} for stage, name in stages.items()},
        "offered": {"llm/openai": ["desk-hasty", "desk-careful"]},
        "tuning": tuning,
        # A simulated caller is given the first voice here that is not the agent's.
        "voices": {"openai/en": "agent", "openai/es": "caller"},
        "rates": {name: {"input": usd, "output": 5 * usd} for name, usd in PRICES.items()},
        "judge": {"llm": {"vendor": "openai", "model": "umpire"}, "ceiling_usd": 1},
        "caller": {"llm": {"vendor": "openai", "model": "actor"}, "ceiling_usd": 1},
        "embedding": {"vendor": "openai", "url": url, "model": "hashed", "shape": "embeddings"},
    }


def import_gateway() -> None:
    """With the collector off, and its objects then left out of every later collection."""
    gc.disable()
    tune_libraries()
    importlib.import_module("pinecall_runtime.cli")
    importlib.import_module("pinecall_runtime.providers.service").installed()
    gc.freeze()
    gc.set_threshold(COLLECT_EVERY)
    gc.enable()


def run_verb(*words: str) -> None:
    from pinecall_runtime.cli import main  # noqa: PLC0415 (must follow tune_libraries)

    try:
        main(words)
    except SystemExit as ending:
        if ending.code:
            raise


async def execute_when_up(statement: str, *values: str) -> None:
    """Postgres starts beside us. If it fails to, the supervisor ends this wait."""
    while True:
        try:
            database = await asyncpg.connect(os.environ["DATABASE_URL"])
        except (OSError, asyncpg.CannotConnectNowError):
            await asyncio.sleep(0.05)
        else:
            await database.execute(statement, *values)
            await database.close()
            return


def provision(model_url: str) -> None:
    asyncio.run(execute_when_up("create extension vector; create extension pg_textsearch"))
    run_verb("migrate", "up")
    # The catalogue and its key must exist before the gateway starts: it picks its embedder once.
    catalogue = Path("providers.json")
    catalogue.write_text(json.dumps(describe_providers(model_url)))
    run_verb("providers", "seed", str(catalogue))
    catalogue.unlink()
    sys.stdin = io.StringIO("scripted\n")
    run_verb("box", "keys", "set", "openai")


def follow_model(model_url: str) -> None:
    """The scripted model moves when its port has been taken."""
    statement = r"""
        update box_settings
        set value = regexp_replace(value::text, 'http://127\.0\.0\.1:\d+/v1', $1, 'g')::jsonb
    """
    asyncio.run(execute_when_up(statement, model_url))


def serve(*, is_first_start: bool) -> None:
    prepare = provision if is_first_start else follow_model
    prepare(os.environ["OPENAI_BASE_URL"])
    run_verb("gateway")


if __name__ == "__main__":
    import_gateway()
    if "recount" in sys.argv:
        offer_recount(lambda: run_verb("drift", "rebuild"))
    serve(is_first_start="first-start" in sys.argv)

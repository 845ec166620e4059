"""Settings of the gateway's libraries that save CPU on loopback and change no answer."""

import asyncio
from typing import Any

import sqlalchemy.ext.asyncio
import uvloop  # type: ignore[import-not-found]

CACHED_STATEMENTS = 5000


def tune_libraries() -> None:
    """Call it before the gateway is imported: it binds `create_async_engine` as it loads."""
    _tune_database_pool()
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())


def _tune_database_pool() -> None:
    create_engine = sqlalchemy.ext.asyncio.create_async_engine

    def create_tuned_engine(url: str, **options: Any) -> Any:
        if "pool_size" in options:  # the migrations' engine has no pool
            options |= {
                "pool_pre_ping": False,  # the supervisor stops the gateway if Postgres stops
                "pool_use_lifo": True,  # each connection prepares every statement for itself
                "query_cache_size": CACHED_STATEMENTS,
            }
            options["connect_args"]["prepared_statement_cache_size"] = CACHED_STATEMENTS
        return create_engine(url, **options)

    sqlalchemy.ext.asyncio.create_async_engine = create_tuned_engine  # type: ignore[assignment]

"""What no route can do, done in the gateway's own tables: move calls in time, and copy rows."""

import json
import re
import time
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Any

# The tables that store a call, and the columns of each that Postgres fills by itself.
CALL_TABLES = {
    "call_log_head": (),
    "call_log": ("log", "position"),
    "call_facts": (),
    "call_openings": (),
}
SETUP_TABLES = ("agent_config", "agent_judges", "judge_switches")
MEMBER_ID = re.compile(r'"m_[0-9a-f]+"')
EPOCH = re.compile(r"(?<![\w.\"])\d{10}\.\d+")

COPY_CASES = """
    with sources as (
        select *, row_number() over (order by created_at, id) - 1 as place, count(*) over () as n
        from eval_cases where org = $1 and author <> 'a copy'
    ), copies as (
        select sources.*, step, substr(md5(random()::text), 1, 12) as tag
        from generate_series(1, $2::int) as step join sources on place = (step - 1) % n
    )
    insert into eval_cases (
        id, org, agent, name, golden, source_call, source_env, held_out, author, created_at, status,
        broke, source_version, kept_in_repo, decided_by, decided_at, group_id, source, persona
    )
    select 'case_' || tag, org, agent, name || '-' || tag,
        jsonb_set(golden, '{name}', to_jsonb(name || '-' || tag)), source_call, source_env,
        held_out, 'a copy', created_at - step * interval '10 minutes', $3::text, broke,
        source_version, false,
        case when $3 <> 'pending' then (select min(id) from members where org = $1) end,
        case when $3 <> 'pending' then now() end, group_id, source, persona
    from copies
"""
COUNT_COPIES = """
    insert into judge_days as days
        (org, env, holder, day, agent, config_version, judge, criteria, held, broken)
    select source.org, source.env, source.holder,
        (to_timestamp(head.started_at) at time zone 'UTC')::date, source.agent,
        source.config_version, verdict->>'judge', verdict->>'criteria',
        count(*) filter (where (verdict->>'held')::bool),
        count(*) filter (where not (verdict->>'held')::bool)
    from drift_calls as source, jsonb_array_elements(source.verdicts) as verdict,
        call_log_head as head
    where source.call = $1 and head.log = any($2)
    group by 1, 2, 3, 4, 5, 6, 7, 8
    on conflict (org, env, holder, day, agent, config_version, judge, criteria)
    do update set held = days.held + excluded.held, broken = days.broken + excluded.broken
"""
# The gateway takes a skipped row as it takes a full inbox.
CASE_FILTER = """
    create schema if not exists demo;
    create table if not exists demo.calls_without_case (call text primary key);
    truncate demo.calls_without_case;
    create or replace function demo.filter_case() returns trigger language plpgsql as $$
    begin
        delete from demo.calls_without_case where call = new.source_call;
        return case when found then null else new end;
    end $$;
    create or replace trigger demo_filter_case before insert on eval_cases
        for each row execute function demo.filter_case()
"""


@asynccontextmanager
async def _without_triggers(database: Any) -> AsyncIterator[Any]:
    """A transaction in which the call log, which only ever grows, can be rewritten."""
    async with database.acquire() as connection, connection.transaction():
        await connection.execute("set local session_replication_role = replica")
        yield connection


async def give_agents(database: Any, org: str, agents: Sequence[str]) -> None:
    """Make these slugs the org's, as if new. On one gateway a slug belongs to a single org."""
    async with _without_triggers(database) as connection:
        await connection.execute("delete from run_leases")
        await connection.execute("delete from call_log where call is null")
        await connection.execute(
            "delete from call_log_head where call is null and agent <> all($1)", agents
        )
        await connection.execute(
            """insert into call_log_head (log, agent, org)
               select '@' || agent, agent, $1 from unnest($2::text[]) as agent
               on conflict (log) do update set org = excluded.org""",
            org,
            agents,
        )


async def set_password_hash(database: Any, member: str, hashed: str) -> None:
    await database.execute("update members set password_hash = $2 where id = $1", member, hashed)


async def read_setup(database: Any, org: str) -> dict[str, str]:
    """The org's settings and judges: each table's rows, as JSON."""
    query = "select jsonb_agg({0})::text from {0} where org = $1"
    return {table: await database.fetchval(query.format(table), org) for table in SETUP_TABLES}


async def write_setup(database: Any, org: str, setup: dict[str, str]) -> None:
    """What `read_setup` found in another org, as if this org's one member had just saved it."""
    await database.execute("update orgs set judging = true where id = $1", org)
    member = await database.fetchval("select id from members where org = $1", org)
    for table, found in setup.items():
        await database.execute(
            f"""insert into {table}
                select (jsonb_populate_record(
                    null::{table}, one || jsonb_build_object('org', $1::text, 'set_at', now())
                )).* from jsonb_array_elements($2::jsonb) as one""",
            org,
            MEMBER_ID.sub(f'"{member}"', found),
        )


async def copy_cases(database: Any, org: str, count: int, status: str) -> int:
    """Copy the org's cases in turn, each copy older than the last; how many were made."""
    return int((await database.execute(COPY_CASES, org, count, status)).split()[-1])


async def install_case_filter(database: Any) -> None:
    await database.execute(CASE_FILTER)


async def leave_no_case(database: Any, call: str) -> None:
    """Keep a live call out of the inbox, whatever it breaks. It needs `install_case_filter`."""
    await database.execute("insert into demo.calls_without_case values ($1)", call)


async def copy_call(database: Any, call: str, ages_s: Sequence[float]) -> list[str]:
    """The ids of copies of a sealed call, one begun each of those many seconds ago."""
    copies = {f"call_{uuid.uuid4().hex}": age for age in ages_s}
    async with _without_triggers(database) as connection:
        await _write_copies(connection, call, copies)
    return list(copies)


async def count_copies(database: Any, call: str, copies: Sequence[str]) -> None:
    """Add the call's verdicts to the day of each copy, without the seconds of a full recount."""
    await database.execute(COUNT_COPIES, call, copies)


async def backdate_call(database: Any, call: str, age_s: float) -> None:
    """Move a sealed call into the past, with its case and what was remembered from it."""
    age = timedelta(seconds=age_s)
    async with _without_triggers(database) as connection:
        await _write_copies(connection, call, {call: age_s})
        await connection.execute(
            """update eval_cases set created_at = created_at - $2::interval,
                   golden = golden || jsonb_build_object('today', (created_at - $2::interval)::date)
               where source_call = $1""",
            call,
            age,
        )
        await connection.execute(
            """update contact_memories
               set valid_from = valid_from - $2::interval, created_at = created_at - $2::interval
               where source_call = $1""",
            call,
            age,
        )


async def backdate_org(database: Any, org: str, age_s: float) -> None:
    """Date each group by its first case, and each first settings before the oldest call."""
    await database.execute(
        """update case_groups set since = coalesce(
               (select min(created_at) from eval_cases where group_id = case_groups.id), since)
           where org = $1""",
        org,
    )
    await database.execute(
        "update agent_config set set_at = set_at - $2::interval where org = $1 and version = 1",
        org,
        timedelta(seconds=age_s),
    )


async def backdate_version(database: Any, agent: str, version: int, age_s: float) -> None:
    """Put production's version live that long ago. Older calls and cases ran the one before."""
    since = time.time() - age_s
    await database.execute(
        """update agent_config set set_at = to_timestamp($3)
           where env = 'production' and agent = $1 and version = $2""",
        agent,
        version,
        since,
    )
    await database.execute(
        """with older as (
               update call_log_head set config_version = $2 - 1
               where env = 'production' and agent = $1 and config_version = $2 and started_at < $3
               returning call
           )
           update eval_cases set source_version = $2 - 1
           from older where source_call = older.call""",
        agent,
        version,
        since,
    )


async def _write_copies(connection: Any, call: str, ages_s: dict[str, float]) -> None:
    """Write the call again under each id. A copy under its own id replaces it."""
    began = await connection.fetchval("select started_at from call_log_head where log = $1", call)
    shifts = {copy: time.time() - age - began for copy, age in ages_s.items()}
    for table, generated in CALL_TABLES.items():
        mine = f"{table} where {'log' if table.startswith('call_log') else 'call'} = $1"
        found = await connection.fetch(f"select to_jsonb({table})::text from {mine}", call)
        if call in ages_s:
            await connection.execute(f"delete from {mine}", call)
        columns = ", ".join(
            f'"{name}"' for name in json.loads(found[0][0]) if name not in generated
        )
        original = ",".join(row[0] for row in found)
        copies = (_shift(original, by).replace(call, copy) for copy, by in shifts.items())
        await connection.execute(
            f"insert into {table} ({columns}) select {columns} "
            f"from jsonb_populate_recordset(null::{table}, $1::jsonb)",
            f"[{','.join(copies)}]",
        )


def _shift(rows: str, seconds: float) -> str:
    return EPOCH.sub(lambda moment: f"{float(moment[0]) + seconds:.6f}", rows)

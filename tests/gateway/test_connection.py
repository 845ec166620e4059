from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from pinecall_tui.gateway.connection import Connection
from tests.support.waiting import until


def test_a_cut_fails_a_read_and_lets_a_write_finish(proxy):
    def ask(method):
        with closing(connection.send(httpx.Request(method, f"{proxy.url}/v1/whoami"))) as reply:
            return reply.status_code

    proxy.stall()
    with closing(Connection(proxy.url)) as connection, ThreadPoolExecutor() as pool:
        try:
            read, write = (pool.submit(ask, method) for method in ("GET", "POST"))
            until(lambda: len(proxy.requests) == 2)
            connection.cut()
            with pytest.raises(httpx.TransportError):
                read.result(timeout=20)
        finally:
            proxy.go_online()
        assert (write.result(), ask("POST"), ask("GET")) == (405, 405, 401)

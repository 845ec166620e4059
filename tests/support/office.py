"""An office network on loopback: CONNECT and SOCKS5 proxies, and TLS under a private authority."""

import asyncio
import base64
import ssl
import threading
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

import trustme

# Only the proxy knows this name.
HOST = "gateway.test"
USER, PASSWORD = "ana", "s3cret@p/ss"


class Office:
    """`https://gateway.test` leads to `target_url`. `tunnels` counts those that were opened."""

    def __init__(self, target_url, folder):
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(HOST).configure_cert(context)
        self.authority, self.stranger = folder / "office.pem", folder / "stranger.pem"
        authority.cert_pem.write_to_path(self.authority)
        trustme.CA().cert_pem.write_to_path(self.stranger)
        self.target_url, self.tunnels = target_url, 0
        self._loop = asyncio.new_event_loop()
        self._servers = [
            self._listen(self._decrypt, ssl=context),
            *map(self._listen, (self._tunnel, self._socks)),
        ]
        ports = (server.sockets[0].getsockname()[1] for server in self._servers)
        self._front, port, socks_port = ports
        self.socks_address = f"127.0.0.1:{socks_port}"
        self.url, self.address = f"https://{HOST}", f"127.0.0.1:{port}"
        self.signed_address = f"{USER}:{PASSWORD.replace('/', '%2F')}@{self.address}"
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def close(self):
        async def end():
            for server in self._servers:
                server.close()
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(end(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _listen(self, serve, **options):
        starting = asyncio.start_server(partial(_closing, serve), "127.0.0.1", 0, **options)
        return self._loop.run_until_complete(starting)

    async def _decrypt(self, reader, writer):
        await _join(reader, writer, urlsplit(self.target_url).port)

    async def _tunnel(self, reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        if base64.b64encode(f"{USER}:{PASSWORD}".encode()) not in head:
            writer.write(b"HTTP/1.1 407 Who are you\r\nContent-Length: 0\r\n\r\n")
        elif not head.split()[1].endswith(b".test:443"):
            writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
        else:
            self.tunnels += 1
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            await _join(reader, writer, self._front)

    async def _socks(self, reader, writer):
        """With no password, and only for a host that is given by name."""
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\x05\x00")
        *_, name_length = await reader.readexactly(5)
        if (await reader.readexactly(name_length + 2))[:-2] == HOST.encode():
            writer.write(b"\x05\x00\x00\x01" + bytes(6))
            await _join(reader, writer, self._front)


async def _closing(serve, reader, writer):
    with suppress(OSError, EOFError, asyncio.CancelledError):
        await serve(reader, writer)
    writer.close()


async def _join(reader, writer, port):
    far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
    await asyncio.gather(_closing(_pump, reader, far_writer), _closing(_pump, far_reader, writer))


async def _pump(reader, writer):
    while data := await reader.read(65536):
        writer.write(data)
        await writer.drain()

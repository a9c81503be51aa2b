"""One browser's HTTP connections to a loopback server. They are light, as they share its two cores."""

import asyncio
import gzip
from collections.abc import Iterable

import httptools

MOST = 6  # that a browser keeps open to one server
Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class _Answer:
    """httptools calls these methods."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []
        self.complete = False

    def on_body(self, part: bytes) -> None:
        self.parts.append(part)

    def on_message_complete(self) -> None:
        self.complete = True


class Connections:
    def __init__(self, port: int) -> None:
        self._port, self._free = port, asyncio.Semaphore(MOST)
        self._idle: list[Connection] = []

    async def get(self, path: str) -> bytes:
        body = await self.get_as_sent(path)
        return gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body

    async def fetch_all(self, paths: Iterable[str]) -> None:
        await asyncio.gather(*map(self.get_as_sent, paths))

    async def get_as_sent(self, path: str) -> bytes:
        async with self._free:
            while self._idle:
                try:
                    return await self._ask(self._idle.pop(), path)
                except ConnectionError:  # the server closes idle connections
                    continue
            return await self._ask(await asyncio.open_connection("127.0.0.1", self._port), path)

    async def _ask(self, connection: Connection, path: str) -> bytes:
        (reader, writer), answer = connection, _Answer()
        parser = httptools.HttpResponseParser(answer)
        try:
            if not reader.at_eof():
                writer.write(
                    f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n\r\n".encode()
                )
            while not answer.complete:
                if not (data := await reader.read(2**20)):
                    raise ConnectionError(path)
                parser.feed_data(data)
        except BaseException:
            writer.close()
            raise
        self._idle.append(connection)
        if parser.get_status_code() != 200:
            raise RuntimeError(f"{path} gave {parser.get_status_code()}: {b''.join(answer.parts)[:200]!r}")
        return b"".join(answer.parts)

    def close(self) -> None:
        for _, writer in self._idle:
            writer.close()

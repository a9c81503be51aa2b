"""A proxy on loopback that treats the app as Community Cloud does, over a network that a test can spoil."""

import asyncio
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

PREFIX = "/~/+"
DROPPED = (b"authorization:", b"if-match:", b"cookie:")
FOREIGN_PAGE = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\nBlocked"


@dataclass
class Proxy:
    port: int  # the app's
    url: str = ""
    round_trip: float = 0  # seconds
    blocks_api: bool = False  # then it answers with a page of its own
    held: dict = field(default_factory=dict)  # a text in an address → the seconds that its request waits
    asked: list = field(default_factory=list)
    cuts: int = 0  # raise it, and the open connections go dead with no word to either end

    async def serve(self, reader, writer):
        with suppress(OSError, EOFError):
            first, *headers = (await reader.readuntil(b"\r\n\r\n")).split(b"\r\n")[:-2]
            self.asked.append(path := first.split()[1].decode())
            await asyncio.sleep(sum(seconds for text, seconds in self.held.items() if text in path))
            if not path.startswith(f"{PREFIX}/") or (self.blocks_api and "/api/" in path):
                writer.write(FOREIGN_PAGE)
            else:
                answer, ask = await asyncio.open_connection("127.0.0.1", self.port)
                await asyncio.sleep(self.round_trip / 2)
                ask.write(
                    b"\r\n".join([first.replace(PREFIX.encode(), b"", 1), *_passed_on(headers), b"\r\n"])
                )
                await asyncio.gather(self._pipe(reader, ask), self._pipe(answer, writer))
        writer.close()

    async def _pipe(self, reader, writer):
        clock, pieces = asyncio.get_running_loop().time, asyncio.Queue()
        cuts = self.cuts

        async def deliver():
            while (piece := await pieces.get())[1]:
                await asyncio.sleep(piece[0] - clock())
                if cuts == self.cuts and not writer.is_closing():
                    writer.write(piece[1])
            if cuts == self.cuts:
                writer.close()

        delivery = asyncio.create_task(deliver())
        with suppress(OSError):
            while data := await reader.read(2**20):
                pieces.put_nowait((clock() + self.round_trip / 2, data))
        pieces.put_nowait((0, b""))
        await delivery


def _passed_on(headers):
    """Each connection carries one request, so that every head is seen. Only Streamlit's cookie passes."""
    whole = b"\n".join(headers)
    kept = [header for header in headers if not header.lower().startswith(DROPPED)]
    kept += [b"Cookie: " + cookie for cookie in re.findall(rb"_streamlit_xsrf=[^;\n]+", whole)]
    if b"upgrade: websocket" in whole.lower():
        return kept
    return [
        *(header for header in kept if not header.lower().startswith(b"connection:")),
        b"Connection: close",
    ]


@contextmanager
def in_front_of(port):
    proxy, started, ended = Proxy(port), threading.Event(), threading.Event()

    async def run():
        server = await asyncio.start_server(proxy.serve, "127.0.0.1", 0)
        proxy.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}{PREFIX}"
        started.set()
        await asyncio.to_thread(ended.wait)
        server.close()

    (thread := threading.Thread(target=lambda: asyncio.run(run()))).start()
    started.wait()
    try:
        yield proxy
    finally:
        ended.set()
        thread.join()

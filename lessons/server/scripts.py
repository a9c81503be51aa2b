"""Sends scripts, style sheets and fonts from memory, and compresses each only once.

Streamlit sends its own uncompressed, and would compress plotly.js again for every visitor.
"""

import asyncio
import gzip
import re

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

FOREVER = "public, max-age=31536000, immutable"  # for an address that changes whenever its content does
GZIPPED = {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}


def takes_gzip(scope: Scope) -> bool:
    return "gzip" in Headers(scope=scope).get("accept-encoding", "")


class CompressedScripts:
    """ASGI middleware. Streamlit's files have a hash in their names, and our folders have a version."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app = app
        self._script = re.compile(
            rf"{re.escape(prefix)}/(static|component)/\w[\w.-]*/[\w.-]+\.(js|css|woff2)"
        )
        self._kept: dict[str, tuple[bytes, str]] = {}  # each path's compressed content and media type
        self._compressing = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if scope.get("method") == "GET" and self._script.fullmatch(path) and takes_gzip(scope):
            if path not in self._kept:
                async with self._compressing:
                    if path not in self._kept:
                        await self._keep(scope)
            if path in self._kept:
                content, media_type = self._kept[path]
                response = Response(content, 200, GZIPPED | {"Cache-Control": FOREVER}, media_type)
                return await response(scope, receive, send)
        await self._app(scope, receive, send)

    async def _keep(self, scope: Scope) -> None:
        """Asks Streamlit for the whole file. It answers an unknown name with its HTML page, or an error."""
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        host = [header for header in scope["headers"] if header[0] == b"host"]
        # The empty queue stands for a browser that never hangs up, so that no file is kept in part.
        await self._app({**scope, "headers": host}, asyncio.Queue[Message]().get, collect)
        start, *parts = messages
        media_type = Headers(raw=start["headers"]).get("content-type", "")
        if start["status"] == 200 and "html" not in media_type:
            content = b"".join(part["body"] for part in parts)
            self._kept[scope["path"]] = await asyncio.to_thread(gzip.compress, content, 6), media_type

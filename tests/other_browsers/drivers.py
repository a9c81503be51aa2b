"""Starts Firefox or WebKit, and gives two functions: one sends a WebDriver command, and one takes a picture.

Playwright drives only builds of its own, and Debian has no geckodriver. So Firefox is given the same commands
through Marionette, its built-in protocol.
"""

import json
import socket
import subprocess
from base64 import b64decode
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path

import psutil
import requests
from PIL import Image, ImageGrab

from benchmarks.serving import free_port, listening

TIMEOUT = 180  # seconds that one command may take

# Marionette's name for each command, and its address in the WebDriver standard.
PATHS = {
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
    "ElementSendKeys": "element/{id}/value",
}

# Under Marionette, Firefox turns off updates, telemetry and most else that it would fetch. This is the rest.
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.remote.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


class DriverError(Exception):
    pass


@contextmanager
def dead_end():
    """A port that refuses every connection. With it as its proxy, a browser can ask no other host."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def running(command, port, folder, **env):
    """Keeps the browser's files in `folder`, and ends its child processes with it."""
    with listening(command, port, {"HOME": str(folder), **env}, folder) as server:
        try:
            yield
        finally:
            for child in psutil.Process(server.process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()


@contextmanager
def firefox(folder, downloads, proxy):
    """With a window of a laptop's size."""
    port, profile = free_port(), folder / "profile"
    settings = QUIET_FIREFOX | {
        "marionette.port": port,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        "network.proxy.type": 1,
        **{f"network.proxy.{kind}": "127.0.0.1" for kind in ("http", "ssl")},
        **{f"network.proxy.{kind}_port": proxy for kind in ("http", "ssl")},
    }
    profile.mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items()]
    (profile / "user.js").write_text("".join(lines))
    command = ["firefox", "--headless", "--marionette", "--profile", profile, "--width=1366", "--height=853"]
    with (
        running(command, port, folder, MOZ_REMOTE_SETTINGS_DEVTOOLS="1"),
        socket.create_connection(("127.0.0.1", port), TIMEOUT) as connection,
        connection.makefile("rb") as replies,
    ):

        def receive():
            length = b""
            while (digit := replies.read(1)).isdigit():
                length += digit
            return json.loads(replies.read(int(length)))

        def send(name, **arguments):
            message = json.dumps([0, 1, f"WebDriver:{name}", arguments]).encode()
            connection.sendall(b"%d:%b" % (len(message), message))
            *_, error, result = receive()
            if error:
                raise DriverError(error["message"])
            return result.get("value")

        receive()  # its greeting
        send("NewSession")
        yield send, lambda: Image.open(BytesIO(b64decode(send("TakeScreenshot", full=False))))


@contextmanager
def screen():
    """The name of a display that no one sees."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit(folder, downloads, proxy):
    """With a window of a phone's size, since an iPhone has no other engine."""
    port, client = free_port(), requests.Session()
    client.trust_env = False
    window = str(Path(__file__).with_name("webkit_window.py"))
    through = dict.fromkeys(("httpProxy", "sslProxy"), f"127.0.0.1:{proxy}")
    wanted = {
        "webkitgtk:browserOptions": {"binary": "/usr/bin/python3", "args": [window, str(downloads)]},
        "proxy": {"proxyType": "manual", "noProxy": ["127.0.0.1"], **through},
    }

    def ask(path, body):
        reply = client.post(f"http://127.0.0.1:{port}/{path}", json=body, timeout=TIMEOUT)
        if not reply.ok:
            raise DriverError(reply.text)
        return reply.json()["value"]

    def send(name, **arguments):
        return ask(f"session/{session}/{PATHS[name].format(**arguments)}", arguments)

    command = ["WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"]
    # The display has no graphics card, and no desktop around it.
    plain = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1", "GDK_BACKEND": "x11"}
    with screen() as display, running(command, port, folder, DISPLAY=display, **plain):
        session = ask("session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        yield send, lambda: ImageGrab.grab((0, 0, 390, 740), xdisplay=display)

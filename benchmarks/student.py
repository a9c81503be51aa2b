"""A student without a browser: speaks Streamlit's websocket protocol and our routes to a loopback server."""

import asyncio
import json
import random
import re
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from typing import Any
from urllib.parse import parse_qsl, urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.connections import Connections
from looplab.lessons import catalog
from looplab.lessons.kit.declare.controls import Choice, Choices, Number, Text, Whole
from looplab.lessons.kit.declare.settings import Control, Settings, from_link
from looplab.lessons.kit.page.widgets import PLAIN

SLOPE = (Number("slope", "Slope", 1, "", least=0, most=10, step=0.01),)  # the floor page's control
WORD = re.compile(r"[^,\s]+")
PATIENCE = 300  # seconds before a move counts as unanswered
NEWS_GAP = 0.7  # seconds, as in web/news.js


def event(identity: str, name: str, value: object) -> WidgetState:
    """What the browser sends when one of our components calls `setTriggerValue`."""
    payload = json.dumps([{"event": name, "value": value}])
    return WidgetState(id=f"$$STREAMLIT_INTERNAL_KEY_{identity}__events", json_trigger_value=payload)


def moves(stage: str, about: dict[str, Any], key: str, text: str) -> WidgetState:
    """What the browser sends when a slider is let go. `stage` is the id of the stage's component."""
    move = [about["heard"] + 1, key, text, about["session"]]
    return WidgetState(id=stage, json_value=json.dumps({"moves": [move]}))


class Student:
    def __init__(self, socket: ClientConnection, http: Connections, path: str, query: str, seed: int) -> None:
        self.http = http
        self.socket, self.path, self.query, self.random = socket, path, query, random.Random(seed)
        self.session = self.page_hash = ""
        self.received = 0  # bytes
        self.widgets: dict[str, tuple[str, Any]] = {}  # key → the widget's kind and message
        self.fragments: dict[str, str] = {}  # key → the fragment that the widget stands in
        self.unseen: set[str] = set()  # the widgets of the running fragments that have not come again
        self.states: dict[str, WidgetState] = {}  # like a browser, we send them all on every rerun
        self.sightings: dict[
            str, float
        ] = {}  # texts to look out for, and when each was first sent; 0 until then

    async def rerun(self, *once: WidgetState, fragment: str = "") -> float:
        """Ask for a run, and return the seconds until it has finished."""
        message = BackMsg()
        ask = message.rerun_script
        ask.query_string, ask.page_name, ask.page_script_hash = self.query, self.path, self.page_hash
        ask.fragment_id = fragment
        ask.widget_states.widgets.extend([*self.states.values(), *once])
        start = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while (await self.until("script_finished")).script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            pass
        return time.perf_counter() - start

    async def until(self, kind: str) -> ForwardMsg:
        async with asyncio.timeout(PATIENCE):
            while True:
                data = await self.socket.recv(decode=False)
                self.received += len(data)
                message: ForwardMsg = ForwardMsg.FromString(data)
                self._read(message)
                if message.WhichOneof("type") == kind:
                    return message

    def _read(self, message: ForwardMsg) -> None:
        match message.WhichOneof("type"):
            case "new_session":
                self.session = message.new_session.initialize.session_id
                running = message.metadata.run.fragment_ids
                self.unseen = {key for key in self.widgets if self.fragments[key] in running}
            case "script_finished" if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                self.widgets = {key: widget for key, widget in self.widgets.items() if key not in self.unseen}
            case "navigation":  # a full run has begun
                self.widgets = {}
                self.page_hash = message.navigation.page_script_hash
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "delta" if message.delta.HasField("new_element"):
                self._see(message.delta.new_element, message.delta.fragment_id)
            case "delta" if message.delta.add_block.HasField("expandable"):
                self._keep("expander", message.delta.add_block.expandable, message.delta.fragment_id)

    def _see(self, element: Element, fragment: str) -> None:
        kind = element.WhichOneof("type") or ""
        widget = getattr(element, kind)
        if kind == "exception":
            raise RuntimeError(f"/{self.path}?{self.query} raised {widget.type}: {widget.message}")
        self._keep(kind, widget, fragment)
        self._notice(getattr(widget, "body", "") + getattr(widget, "id", ""))

    def _notice(self, arrived: str) -> None:
        for text in [text for text, when in self.sightings.items() if not when]:
            if text in arrived:
                self.sightings[text] = time.perf_counter()

    def _keep(self, kind: str, widget: Any, fragment: str) -> None:
        if identity := getattr(widget, "id", ""):
            key = identity.split("-", 2)[-1]
            key = identity if key == "None" else key
            self.widgets[key], self.fragments[key] = (kind, widget), fragment
            self.unseen.discard(key)
            if getattr(widget, "set_value", False):
                self.states.pop(key, None)  # the server has it already

    def state(self, key: str, **value: Any) -> WidgetState:
        return WidgetState(id=self.widgets[key][1].id, **value)

    async def press(self, key: str) -> float:
        return await self.rerun(self.state(key, trigger_value=True))

    async def be(self, browser: str) -> None:
        """Answer the page's question of what this browser has stored."""
        key, record = "memory-looplab.progress", json.dumps({"version": 2, "browser": browser})
        stored = event(self.widgets[key][1].id, "stored", {"text": record, "blocked": False})
        await self.rerun(stored, fragment=self.fragments[key])

    def key_of(self, label: str) -> str:
        return next(key for key, (_, widget) in self.widgets.items() if getattr(widget, "label", "") == label)

    @property
    def stage(self) -> tuple[dict[str, Any], bytes]:
        """What the stage was told about the page, and its scene."""
        about, scene = self.widgets["stage"][1].bytes.split(b"\n")
        return json.loads(about), scene

    def address(self, **changes: str) -> str:
        """That of the scene on the stage, with some settings changed."""
        about = self.stage[0]
        return f"/api/scene/{about['lesson']}?{urlencode(sorted((about['query'] | changes).items()))}"

    @property
    def topics(self) -> dict[str, dict[str, str]]:
        """What the page waits for, by the keys of their components."""
        return {key: json.loads(w.json) for key, (_, w) in self.widgets.items() if key.startswith("news-")}

    async def follow_news(self) -> None:
        """One long poll, and the run that its answer calls for."""
        topics = self.topics.values()
        query = [
            ("token", next(iter(topics))["token"]),
            *(("seen", "{name}:{seen}".format(**t)) for t in topics),
        ]
        for name, headline in json.loads(await self.http.get(f"/api/news?{urlencode(query)}")).items():
            self._notice(headline)
            key = f"news-{name}"
            await self.rerun(event(self.widgets[key][1].id, "news", True), fragment=self.fragments[key])
            break

    async def look_out_for(self, *texts: str) -> list[float]:
        """Returns the moment at which each text came, in a headline, an element or a widget's id."""
        self.sightings = dict.fromkeys(texts, 0.0)
        async with asyncio.timeout(PATIENCE):
            while not all(self.sightings.values()):
                await self.follow_news()
        return list(self.sightings.values())

    async def watch(self, until: float) -> None:
        """Keep up with a run or a download as a browser does, until it ends or the clock reads `until`."""
        while self.topics and time.monotonic() < until:
            address, scene = self.address(), self.stage[1]
            while (seconds := json.loads(scene)["refresh"]) and time.monotonic() < until:
                await asyncio.sleep(seconds)
                scene = await self.http.get(address)
            if not seconds:
                await self.follow_news()
                await asyncio.sleep(NEWS_GAP)

    async def move(self, controls: Sequence[Control[Any]]) -> float:
        """Give one of `controls` a new random value. Raises unless the link shows that the server took it."""
        control = self.random.choice(self._movable(controls))
        before = self._settings()[control]
        while (value := random_value(control, self.random)) == before:
            pass
        return await self.set(control, value)

    async def set(self, control: Control[Any], value: Any) -> float:
        key = "stage" if self.widgets[control.key][0] == "bidi_component" else control.key
        if key == "stage":
            stage = self.widgets[key][1].id
            self.states[key] = moves(stage, self.stage[0], control.key, control.write(value))
        else:
            self.states[key] = self.state(key, **self._entry(control, value))
        wait = await self.rerun(fragment=self.fragments[key])
        if self.path and self._settings()[control] != value:
            raise RuntimeError(f"/{self.path} ignored {control.key}={value!r}.")
        return wait

    def _movable(self, controls: Sequence[Control[Any]]) -> list[Control[Any]]:
        settings = self._settings()
        shown = [
            c for c in controls if isinstance(c, PLAIN) and c.key in self.widgets and c.applies(settings)
        ]
        # A text is changed by shuffling its words. An empty one, the typed loss, has a benchmark of its own.
        return [c for c in shown if not isinstance(c, Text) or len(set(c.default.split())) > 1]

    def _settings(self) -> Settings:
        controls = catalog.COURSE[self.path].controls if self.path else ()
        return from_link(dict(parse_qsl(self.query, keep_blank_values=True)), controls)[0]

    def _entry(self, control: Control[Any], value: Any) -> dict[str, Any]:
        """What a browser would send for `value`."""
        kind = self.widgets[control.key][0]
        chosen = value if isinstance(value, tuple) else (value,)
        labels = [getattr(control, "options", {}).get(each, each) for each in chosen]
        forms: dict[str, dict[str, Any]] = {
            "slider": {"double_array_value": {"data": labels}},
            "checkbox": {"bool_value": value},
            "button_group": {"string_array_value": {"data": labels}},
            "multiselect": {"string_array_value": {"data": labels}},
        }
        return forms.get(kind) or {"string_value": labels[0]}


def random_value(control: Control[Any], chance: random.Random) -> Any:
    """A value from anywhere that the control's widget can be moved to."""
    match control:
        case Number(scale="linear"):
            steps = round((control.most - control.least) / control.step)
            return min(round(control.least + chance.randint(0, steps) * control.step, 10), control.most)
        case Number() | Whole() if control.marks:
            return chance.choice(control.marks)
        case Whole():
            return chance.randint(control.least, control.most)
        case Choice():
            return chance.choice(list(control.options))
        case Choices():
            return tuple(chance.sample(list(control.options), chance.randint(1, len(control.options))))
        case Text():
            words = WORD.findall(control.default)
            chance.shuffle(words)
            return WORD.sub(lambda _: words.pop(), control.default)
    return chance.random() < 0.5


@asynccontextmanager
async def arrive(
    port: int, path: str = "", query: str = "", seed: int = 0, files: Sequence[str] = ()
) -> AsyncIterator[Student]:
    """A student who has opened /path?query. `files` are those that a browser fetches for that page."""
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    protocols = [Subprotocol("streamlit")]
    with closing(Connections(port)) as http:
        # Our own scripts are served only once a page has run.
        await http.fetch_all([file for file in files if not file.startswith("/component/")])
        async with connect(
            address, subprotocols=protocols, max_size=None, open_timeout=PATIENCE, proxy=None
        ) as socket:
            student = Student(socket, http, path, query, seed)
            await student.rerun()
            await http.fetch_all([file for file in files if file.startswith("/component/")])
            yield student

"""Someone using the app in Firefox or WebKit, with a real pointer and keyboard. Every step waits."""

import time
from urllib.parse import parse_qsl, urlencode

PATIENCE = 90  # seconds; long, since no test may depend on the machine's speed

FIND = """const find = (selector, text = "") => [...document.querySelectorAll(selector)].find(
  (each) => each.getClientRects().length && `${each.ariaLabel} ${each.textContent}`.includes(text));"""
WATCH = """window.faults = [];
addEventListener("error", ({ message }) => message.startsWith("ResizeObserver") || faults.push(message));
addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));"""
# Where an element is, once nothing covers it.
PLACE = """const element = find(...arguments);
if (!element || element.disabled) return null;
const { x, y, width, height } = element.getBoundingClientRect();
if (element.contains(document.elementFromPoint(x + width / 2, y + height / 2))) return [x, y, width, height];
element.scrollIntoView({ block: "center", behavior: "instant" });"""
DOWN, UP = {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}


def until(look, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.15)
    return found


def point(place, share=0.5):
    x, y, width, height = place
    return {"type": "pointerMove", "x": round(x + share * width), "y": round(y + height / 2), "duration": 0}


class Tourist:
    def __init__(self, send, picture, base, downloads):
        self.send, self.picture, self.base, self.downloads = send, picture, base, downloads

    def run(self, script, *arguments):
        return self.send("ExecuteScript", script=FIND + script, args=arguments)

    def wait(self, expression, *arguments):
        return until(lambda: self.run(f"return {expression}", *arguments), f"{expression} {arguments}")

    def open(self, path="", stage=True, **query):
        self.send("Navigate", url=f"{self.base}/{path}?{urlencode(query)}")
        self.run(WATCH)
        self.sees("", ".stage[data-drawn] .rows" if stage else "h1")
        self.wait("!!document.querySelector('[data-guarded]')")
        self.settle()

    def settle(self):
        """Wait for the server's run to end, and hold that neither it nor a script raised anything."""
        self.wait("find('[data-test-script-state=notRunning]') && !find('[data-testid=stSkeleton]')")
        self.wait("!find('html[data-unheard]')")
        assert self.run("return find('[data-testid=stException]')?.textContent") is None
        assert self.run("return faults") == []

    def sees(self, text, selector="body"):
        self.wait("!!find(...arguments)", selector, text)

    def value(self, key):
        return self.run("return find(arguments[0]).value", f".st-key-{key} input[type=text]")

    @property
    def link(self):
        return dict(parse_qsl(self.run("return location.search.slice(1)")))

    def place(self, selector, text=""):
        """An element's box, once it has stopped moving."""
        seen = [None]

        def at_rest():
            seen.append(self.run(PLACE, selector, text))
            return seen[-1] == seen[-2] and seen[-1]

        return until(at_rest, f"{selector} {text}")

    def mouse(self, *actions):
        source = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}}
        self.send("PerformActions", actions=[source | {"actions": actions}])

    def keys(self, text):
        strokes = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def click(self, selector, text=""):
        self.mouse(point(self.place(selector, text)), DOWN, UP)

    def press(self, name):
        self.click("button", name)

    def predict(self, option):
        self.click("[data-testid=stRadio] label", option)
        self.wait("find('[data-testid=stRadio] label', arguments[0]).querySelector('input').checked", option)
        self.settle()
        self.press("Predict and run")

    def upload(self, file):
        (element,) = self.wait("document.querySelector('input[type=file]')").values()
        self.send("ElementSendKeys", id=element, text=str(file))

    def downloaded(self, pattern):
        """The bytes of a file, once all of it has arrived."""

        def whole():
            if not any(each.suffix in (".part", ".wkdownload") for each in self.downloads.iterdir()):
                return next((each.read_bytes() for each in self.downloads.glob(pattern)), None)

        return until(whole, pattern)

"""Someone using the app in Chromium."""

import time
from contextlib import contextmanager
from copy import copy
from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import expect

from looplab.lessons.catalog import COURSE, MENU

PATIENCE = 40_000  # ms; long, since no test may depend on the machine's speed
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}


class Visitor:
    def __init__(self, browser, base, phone=False, dark=False):
        device = PHONE if phone else LAPTOP
        self.base, self.faults = base, []
        self._watch(browser.new_context(**device, color_scheme="dark" if dark else "light").new_page())

    def second_tab(self):
        """The same visitor in another tab, which shares the browser's storage."""
        other = copy(self)
        other._watch(self.page.context.new_page())
        return other

    def _watch(self, page):
        self.page = page
        self.page.set_default_timeout(PATIENCE)
        self.page.on("pageerror", lambda error: self.faults.append(f"script error: {error.stack}"))
        self.page.on("dialog", lambda dialog: (self.faults.append("a script ran"), dialog.dismiss()))
        self.page.on("request", self._check_host)
        self.stage = self.page.locator(".stage:not(.st-key-picture *)").first
        self.summary = self.stage.locator(".summary")

    def _check_host(self, request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname != "127.0.0.1":
            self.faults.append(f"asked another host: {request.url}")

    def open(self, path="", stage=True, **query):
        self.page.goto(f"{self.base}/{path}" + (f"?{urlencode(query)}" if query else ""))
        self.page.locator(".stage[data-drawn] .summary" if stage else "h1").first.wait_for(state="attached")
        self.page.locator("[data-guarded]").wait_for(state="attached")
        self.settle()
        return self

    def go(self, **query):
        """Open another link of the same page as Back does, which is quicker than a load."""
        move = "(link) => (history.pushState({}, '', link), dispatchEvent(new Event('popstate')))"
        stamp = self.page.locator(".st-key-stamp [aria-current=page]")
        before = stamp.text_content()
        self.page.evaluate(move, f"?{urlencode(query)}")
        expect(stamp).not_to_have_text(before)
        self.settle()

    def rest(self, ms=250):
        """Waits until the page has kept its link, its figure and the figure's size for so long."""
        state = """[location.href,
          !!document.querySelector(".st-key-figure:not(:has([data-drawn], .no-scene))"),
          ...[...document.querySelectorAll(".stage")].map((it) => [it.dataset.drawn, it.offsetHeight])]"""
        before, end = None, time.monotonic() + PATIENCE / 1000
        while (last := before) != (before := self.page.evaluate(state)) or before[1]:
            assert time.monotonic() < end, f"The page does not come to rest: {last}, then {before}"
            self.page.wait_for_timeout(ms)
            self.settle()

    def settle(self):
        """Wait for the server's run to end, and hold that it raised nothing."""
        expect(self.page.locator("html[data-unheard]")).to_have_count(0)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)

    @contextmanager
    def redraw(self):
        """Waits for the stage to draw a new scene after what the block does."""
        before = self.stage.get_attribute("data-drawn")
        yield
        expect(self.stage).not_to_have_attribute("data-drawn", before)
        self.settle()

    @contextmanager
    def reconnection(self, starting):
        """Enters `starting`, a context that brings a new server, and waits until that has drawn the page."""
        frames = []
        self.page.on("websocket", lambda socket: socket.on("framereceived", lambda data: frames.append(data)))
        with starting as server:
            for _ in range(PATIENCE // 100):
                if any(b"-presses" in frame for frame in frames):
                    break
                self.page.wait_for_timeout(100)
            else:
                raise AssertionError("The page never came back.")
            self.settle()
            yield server

    def requests_for_runs(self):
        """A list that grows with each message to Streamlit. Call it before a page is opened."""
        sent = []
        self.page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
        return sent

    def hold(self, key):
        """Puts the mouse down on a slider, and returns a function that moves it to a share of the track."""
        track = self.control(key).get_by_role("slider").bounding_box()

        def move_to(share):
            self.page.mouse.move(track["x"] + share * track["width"], track["y"] + track["height"] / 2)

        move_to(0.1)
        self.page.mouse.down()
        return move_to

    @property
    def link(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query, keep_blank_values=True))

    @property
    def frame(self):
        return int(self.stage.get_attribute("data-frame"))

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def download(self, button):
        """The bytes of the file that a button gives."""
        with self.page.expect_download() as arrival:
            self.button(button).click()
        return arrival.value.path().read_bytes()

    def open_save_menu(self):
        self.stage.locator(".save summary").click()

    def control(self, key):
        """The keys of the lecture editor's boxes end in a number."""
        return self.page.locator(f".st-key-{key}, [class*='st-key-{key}--']")

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def box(self, key):
        """The box in which a control's value is typed."""
        return self.control(key).locator("input[type=text], textarea")

    def type(self, key, text):
        """Enter an exact value in a number's box, or text in a text control."""
        self.box(key).fill(str(text))
        self.box(key).blur()

    def press(self, name, way):
        """Press a button with a "quick" or a "slow" click, by "touch", or from the "keyboard"."""
        button = self.button(name)
        if way == "keyboard":
            button.press("Enter")
        elif way == "touch":
            button.tap()
        else:
            button.click(delay=400 if way == "slow" else 0)

    def nudge(self, key, press="ArrowRight"):
        self.control(key).get_by_role("slider").press(press)
        self.settle()  # the figure changes before the link does

    def choose(self, key, label):
        """Pick an option of a choice, whether it is a menu, buttons or a list."""
        control = self.control(key)
        control.wait_for()
        if control.get_by_role("combobox").count():
            control.get_by_role("combobox").click()
            self.page.get_by_role("option", name=label, exact=True).click()
        else:
            control.get_by_text(label, exact=True).first.click()

    def predict(self, option):
        self.page.get_by_test_id("stRadio").get_by_text(option).click()
        self.button("Predict and run").click()

    def tab(self, label):
        """Open a tab, or a view that shares one."""
        path = urlsplit(self.page.url).path.rpartition("/")[2]
        tabs = COURSE[path].tabs() if path in MENU else {}
        name = next((name for name, views in tabs.items() if label in [view.label for view in views]), label)
        self.page.get_by_role("tab", name=name, exact=True).click()
        if len(tabs.get(name, ())) > 1 and label in [view.label for view in tabs[name]]:
            self.control(f"switch-{tabs[name][0].key}").get_by_text(label, exact=True).click()

    def drawing(self):
        """All that the stage shows, to compare before and after."""
        return self.stage.locator(".rows").inner_html()

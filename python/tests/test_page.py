"""The page that `ask` writes, clicked and typed through in headless Chromium."""

import csv
import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

BITPLAN = os.environ.get("BITPLAN", "bitplan")
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)

SCRIPT = "</script><script>window.broken = true</script>"
IMAGE = '<img src="x.png" onerror="window.broken = true"> & O\'Neil'
LONG = "Llanfair" * 20
KIND, BOLD, QUOTED = "<i>Kind</i>", "<b>bold", '"quoted" <!--'
TABLE = [
    ["Name", KIND, "Size"],
    [SCRIPT, BOLD, "1.5"],
    [IMAGE, BOLD, "8.5"],
    [LONG, QUOTED, "1.5"],
    ["Plain", QUOTED, "8.5"],
]

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")


class Browser:
    """One tab, driven by the DevTools protocol over the browser's descriptors 3 and 4."""

    def __init__(self, profile: Path) -> None:
        flags = ["--headless", "--remote-debugging-pipe", f"--user-data-dir={profile}"]
        flags += ["--disable-background-networking", "--no-first-run", "--disable-gpu"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", str(CHROMIUM), *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Network", "Runtime"):
            self.call(f"{domain}.enable")

    def receive(self) -> Any:
        assert self.process.stdout
        message = bytearray()
        while (byte := self.process.stdout.read(1)) != b"\0":
            assert byte, "Chromium has ended"
            message += byte
        return json.loads(message)

    def call(self, method: str, **params: object) -> Any:
        assert self.process.stdin
        self.process.stdin.write(
            json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode()
        )
        self.process.stdin.write(b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self.receive()):
            self.events.append(message)
        return message["result"]

    def seen(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, page: Path) -> None:
        self.call("Page.navigate", url="about:blank")
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.value("location.protocol === 'file:' && document.readyState === 'complete'"):
            pass

    def value(self, script: str) -> Any:
        return self.call("Runtime.evaluate", expression=script, returnByValue=True)["result"].get("value")

    def texts(self, selector: str) -> Any:
        """The texts of the visible elements that match."""
        visible = f"[...document.querySelectorAll('{selector}')].filter(e => e.checkVisibility())"
        return self.value(f"{visible}.map(e => e.textContent)")

    def click(self, text: str) -> None:
        button = f"[...document.querySelectorAll('button')].find(b => b.textContent.startsWith({json.dumps(text)}))"
        box = self.value(f"{button}.scrollIntoView(), {button}.getBoundingClientRect().toJSON()")
        for kind in ("mousePressed", "mouseReleased"):
            self.call(
                "Input.dispatchMouseEvent",
                type=kind,
                x=box["x"] + 9,
                y=box["y"] + 9,
                button="left",
                clickCount=1,
            )

    def press(self, key: str, code: int = 0, text: str = "") -> None:
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, text=text)

    def close(self) -> None:
        """Chromium ends when its pipe does."""
        self.process.communicate()


@pytest.fixture(scope="module")
def page(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("page")
    with (folder / "table.csv").open("w", newline="") as file:
        csv.writer(file).writerows(TABLE)
    ask = [BITPLAN, "ask", str(folder / "table.csv"), "--first", KIND, "-o", str(folder / "key.html")]
    subprocess.run(ask, check=True, capture_output=True)
    return folder / "key.html"


@pytest.fixture(scope="module")
def browser(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Browser]:
    browser = Browser(tmp_path_factory.mktemp("profile"))
    browser.call(
        "Emulation.setDeviceMetricsOverride", width=360, height=640, deviceScaleFactor=1, mobile=True
    )
    yield browser
    browser.close()


@pytest.fixture
def tab(browser: Browser, page: Path) -> Iterator[Browser]:
    """The page, freshly opened on a phone. Whatever is done to it, it runs no name and loads nothing."""
    browser.call("Emulation.setEmulatedMedia", media="screen")
    browser.open(page)
    yield browser
    assert browser.value("window.broken") is None
    assert not browser.seen("Runtime.exceptionThrown")
    assert [sent["request"]["url"] for sent in browser.seen("Network.requestWillBeSent")] == [page.as_uri()]


def test_clicks_lead_to_an_object_and_back(tab: Browser) -> None:
    assert tab.texts("#prompt") == [f"{KIND}?"]
    assert tab.texts("#candidates li") == [SCRIPT, IMAGE, LONG, "Plain"]
    tab.click(BOLD)
    assert tab.texts("#candidates li") == [SCRIPT, IMAGE]
    tab.click("over")
    assert tab.texts("#progress, #prompt") == ["After 2 questions", IMAGE]
    tab.click("Back")
    tab.click("at most")
    assert tab.texts("#prompt") == [SCRIPT]
    tab.click("Restart")
    assert tab.texts("#leads button") == [BOLD, QUOTED]


def test_not_telling_follows_every_lead(tab: Browser) -> None:
    tab.click("I can")
    tab.click("over")
    assert tab.texts("#prompt, #candidates li") == ["One of 2", IMAGE, "Plain"]


def test_the_keyboard_is_enough(tab: Browser) -> None:
    for key in ("?", "Backspace", "2"):
        tab.press(key)
    tab.press("Tab", 9)
    tab.press("Enter", 13, "\r")
    assert tab.texts("#prompt") == [LONG]


def test_it_fits_a_phone(tab: Browser) -> None:
    tab.value("document.getElementById('whole').open = true")
    assert tab.value("document.documentElement.scrollWidth") <= 360


def test_it_prints_the_whole_key_and_no_buttons(tab: Browser) -> None:
    assert not tab.texts("td b")
    tab.call("Emulation.setEmulatedMedia", media="print")
    assert tab.texts("td b, button") == [SCRIPT, IMAGE, LONG, "Plain"]

"""What the tests of the flame graph's page share."""
import shutil
import tempfile
import unittest
from pathlib import Path
from typing import Any

from binaries import BinaryCase
from browser import Browser
from stores import Event, Sample, stack

USUAL = [Sample(stack("main parse lex"), 30), Sample(stack("main parse parse"), 10),
         Sample(stack("main solve"), 32), Sample(stack("main solve lex"), 8),
         Sample(stack("main domain"), 20), Sample(stack("main fault"), 3, event=1)]


@unittest.skipUnless(shutil.which("chromium"), "chromium is not installed")
class PageCase(BinaryCase):
    """Each test fails too if the page throws, logs, or asks for anything but itself."""
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(profile.cleanup)
        cls.browser = Browser(Path(profile.name))
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        super().setUp()
        self.address = (self.scratch / "page.html").as_uri()
        self.browser.resize(1366, 768)
        self.browser.events.clear()

    def tearDown(self) -> None:
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])
        requests = self.browser.seen("Network.requestWillBeSent")
        self.assertEqual({sent["request"]["url"] for sent in requests} - {self.address}, set())

    def open(self, *args: object) -> None:
        self.text("--format", "html", "-o", "page.html", *args)
        self.browser.mouse("mouseMoved", 0, 0)
        self.browser.open(self.address)

    def show(self, samples: list[Sample], **options: Any) -> None:
        self.new_store().record(samples, **options)
        self.open()

    def show_usual(self) -> None:
        self.show(USUAL, events=[Event(), Event("FAULTS")])

    def boxes(self, selector: str = ".frame") -> list[tuple[str, int]]:
        """The name of each box, and the percentage of the graph's width that it takes."""
        found = self.browser.each(
            selector, "[e.textContent, e.offsetWidth / e.parentNode.offsetWidth]")
        return sorted((name, round(100 * width)) for name, width in found)

    def zoomed(self) -> list[tuple[str, int]]:
        return self.boxes(".frame:not(.above)")

    def table(self, body: str = "#top") -> list[list[str]]:
        return list(self.browser.each(f"{body} tr", "[...e.cells].map((cell) => cell.textContent)"))

    def words(self, selector: str) -> str:
        return str(self.browser.each(selector)[0])

    def tip(self) -> list[str]:
        self.browser.settle()
        return list(self.browser.each("#tip:not([hidden]) div"))

    def hover(self, name: str) -> None:
        box = self.browser.place_of(".frame", name)
        self.browser.mouse("mouseMoved", box["x"] + box["width"] / 2, box["y"] + 5)

    def search(self, text: str) -> str:
        self.browser.value("document.activeElement.blur()")
        self.browser.press("/")
        self.browser.type(text)
        return self.words("#matched")

    def choose_next(self, selector: str) -> None:
        self.browser.each(selector, "e.focus()")
        self.browser.press("ArrowDown")

    def in_sight(self, selector: str, expression: str = "e.textContent") -> list[str]:
        """Of the elements that are neither scrolled away nor covered."""
        self.browser.settle()
        found = self.browser.each(selector, f"""{{
            const {{ x, y, width, height }} = e.getBoundingClientRect();
            const seen = e.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            return seen ? {expression} : null; }}""")
        return [text for text in found if text is not None]

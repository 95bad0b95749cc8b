"""Headless Chromium, driven with a real mouse and keyboard through its DevTools pipe."""
import base64
import json
import os
import subprocess
from pathlib import Path
from typing import Any

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
CONTROL = 2  # Among a key's modifiers.
KEY_CODES = {"Tab": 9, "Enter": 13, "ArrowDown": 40, "v": 86}  # Keys that the browser acts on.


class Browser:
    def __init__(self, profile: Path) -> None:
        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        # Chromium takes commands on descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *FLAGS,
             *sandbox, f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.unread = b""
        self.session: dict[str, str] = {}
        self.events: list[Any] = []
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Network", "Log":
            self.send(f"{domain}.enable")
        self.resize(1366, 768)

    def close(self) -> None:
        self.process.communicate(b'{"id": 0, "method": "Browser.close"}\0')

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = os.read(self.process.stdout.fileno(), 1 << 16)
            if not more:
                raise EOFError("Chromium has exited")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def send(self, method: str, **params: object) -> Any:
        assert self.process.stdin
        command = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (answer := self.receive()):
            pass
        return answer["result"]

    def seen(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def resize(self, width: int, height: int) -> None:
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme: str) -> None:
        self.send("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])

    def load(self, method: str, **params: object) -> None:
        loads = len(self.seen("Page.loadEventFired"))
        self.send(method, **params)
        while len(self.seen("Page.loadEventFired")) == loads:
            self.receive()
        self.settle()

    def open(self, address: str) -> None:
        """Load it afresh, even if only its fragment is new."""
        self.load("Page.navigate", url="about:blank")
        self.send("Page.resetNavigationHistory")
        self.load("Page.navigate", url=address)

    def go(self, steps: int) -> None:
        """Back or Forward, within the page."""
        self.value("new Promise((done) => { addEventListener('popstate', () => done());"
                   f"history.go({steps}); }})")

    def settle(self) -> None:
        """Wait for two frames: what is scrolled into sight in one is laid out in the next."""
        self.value("new Promise((done) => requestAnimationFrame("
                   "() => requestAnimationFrame(() => setTimeout(done))))")

    def value(self, expression: str) -> Any:
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector: str, expression: str = "e.textContent") -> Any:
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})]"
                          f".map((e) => {expression})")

    def place_of(self, selector: str, text: str | None = None) -> Any:
        """The rectangle of the first such element, once it has been scrolled into sight."""
        index = 0 if text is None else self.each(selector).index(text)
        found = f"document.querySelectorAll({json.dumps(selector)})[{index}]"
        self.value(found + ".scrollIntoView({block: 'nearest'})")
        self.settle()
        return self.value(found + ".getBoundingClientRect().toJSON()")

    def mouse(self, step: str, x: float, y: float) -> None:
        self.send("Input.dispatchMouseEvent", type=step, button="left", clickCount=1, x=x, y=y)

    def click(self, selector: str, text: str | None = None) -> None:
        box = self.place_of(selector, text)
        for step in "mouseMoved", "mousePressed", "mouseReleased":
            self.mouse(step, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.settle()

    def drag_over(self, selector: str, text: str) -> None:
        box = self.place_of(selector, text)
        self.mouse("mousePressed", box["left"] + 1, box["y"] + box["height"] / 2)
        for step in "mouseMoved", "mouseReleased":
            self.mouse(step, box["right"] - 1, box["y"] + box["height"] / 2)

    def press(self, *keys: str, modifiers: int = 0) -> None:
        for key in keys:
            self.send("Input.dispatchKeyEvent", type="keyDown", key=key, modifiers=modifiers,
                      windowsVirtualKeyCode=KEY_CODES.get(key, 0), text="\r" * (key == "Enter"))
        self.settle()

    def type(self, text: str) -> None:
        self.send("Input.insertText", text=text)

    def screenshot(self) -> bytes:
        self.settle()
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

"""How long the flame graph's page keeps the user waiting, on a large profile."""
import random
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from bench.rounds import SKIP, interleave, row, run
from browser import Browser
from stores import APP, Frame, Sample, Store
from support import program

STACKS = 100_000
ACTIONS = {
    "search": "byId('search').value = 'f12'; byId('search').oninput()",
    "zoom": "document.querySelectorAll('.row')[20].firstChild.click()",
    "reset": "byId('reset').click()",
    "callees first": "byId('invert').click()",
}


def make_store(folder: Path) -> Path:
    """Each stack branches off near the end of an earlier one; they are about 60 frames deep."""
    chance = random.Random(1)
    functions = [Frame(APP, f"ns::Type{n % 300}::f{n}(int)") for n in range(20_000)]
    stacks = [functions[:40]]
    while len(stacks) < STACKS:
        stacks.append(chance.choice(stacks)[:-chance.randint(1, 6)]
                      + chance.choices(functions, k=chance.randint(1, 10)))
    store = Store(folder)
    store.record([Sample(frames, chance.randint(1, 9)) for frames in stacks])
    store.db.close()
    return store.path


def cpu_time(browser: Browser) -> float:
    browser.settle()
    metrics = browser.send("Performance.getMetrics")["metrics"]
    return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))


def visit(browser: Browser, page: Path) -> list[float]:
    """The CPU time of the page's own thread, for opening it and for each action."""
    browser.open(page.as_uri())
    times = [0, cpu_time(browser)]
    for action in ACTIONS.values():
        browser.value(action)
        times.append(cpu_time(browser))
    return [after - before for before, after in zip(times, times[1:])]


def main() -> None:
    if not shutil.which("chromium"):
        sys.exit(SKIP)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        page = folder / "page.html"
        command = program("pmureport"), make_store(folder / "store"), "-fhtml", "-o", page
        row(f"writing the page, {STACKS:,} stacks", [run(*command).cpu for _ in range(5)])
        browser = Browser(folder / "browser")
        browser.send("Performance.enable", timeDomain="threadTicks")
        visits, = interleave(5, partial(visit, browser, page))
        browser.close()
        for action, times in zip(["open", *ACTIONS], zip(*visits)):
            row(f"  in Chromium: {action}", times)


if __name__ == "__main__":
    main()

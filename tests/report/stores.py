"""Stores with known contents, written as docs/store.md describes them."""
import json
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from support import SOURCE, Case

FORMAT_1 = SOURCE / "tests" / "store" / "store-v1.sql"
FORMAT_2 = SOURCE / "tests" / "store" / "store-v2.sql"
SECOND = 10**9
START = 1_900_000_000  # 2030-03-17 17:46:40 UTC
ELF, UNREAD, KERNEL, MODULE, ANONYMOUS = 1, 2, 3, 4, 5
NAMELESS = "(nameless)"  # A function that is known only by its range.


@dataclass(frozen=True)
class Image:
    path: str
    build_id: str = ""
    kind: int = ELF


@dataclass(frozen=True)
class Frame:
    image: Image | None
    symbol: str = ""
    address: int = 0
    start: int = 0
    size: int = 1 << 30


@dataclass(frozen=True)
class Thread:
    pid: int = 10
    tid: int = 10
    process: str = "app"
    name: str = "app"
    cgroup: str = ""


@dataclass
class Event:
    name: str = "CYCLES"
    period: int = 1000
    frequency: int = 0
    kernel: bool = True
    user: bool = True
    running: int = SECOND


@dataclass
class Sample:
    stack: list[Frame]  # Outermost first.
    samples: int = 1
    event: int = 0
    thread: Thread = Thread()
    cpu: int = 0
    weight: int = 0


@dataclass
class Window:
    id: int
    frames: dict[tuple[int, Frame], int] = field(default_factory=dict)
    threads: dict[Thread, int] = field(default_factory=dict)


APP = Image("/opt/app", "aa11")
TRUNCATED = Frame(Image("[truncated]", kind=6))
UNSAMPLED = Frame(Image("[unsampled]", kind=7))


def stack(names: str, image: Image = APP) -> list[Frame]:
    return [Frame(image, name) for name in names.split()]


def leb128(*numbers: int) -> bytes:
    encoded = bytearray()
    for number in numbers:
        while number >= 0x80:
            encoded.append(number & 0x7f | 0x80)
            number >>= 7
        encoded.append(number)
    return bytes(encoded)


class Store:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self.path = folder
        self.db = sqlite3.connect(folder / "samples.db")
        self.db.execute("PRAGMA synchronous = 0")
        for line in FORMAT_2.read_text().splitlines():
            if line.startswith(("PRAGMA", "CREATE")):
                self.db.execute(line)
        self.ids: dict[object, int] = {}

    def insert(self, table: str, *values: object) -> int:
        marks = ",".join("CAST(? AS TEXT)" if isinstance(v, str) else "?" for v in values)
        raw = [v.encode(errors="surrogateescape") if isinstance(v, str) else v for v in values]
        return self.db.execute(f"INSERT INTO {table} VALUES ({marks})", raw).lastrowid or 0

    def once(self, table: str, *values: object) -> int:
        if (table, values) not in self.ids:
            self.ids[table, values] = self.insert(table, None, *values)
        return self.ids[table, values]

    def add_stack(self, window: Window, frames: list[Frame], blob: bytearray) -> int:
        caller = 0
        for frame in frames:
            if (caller, frame) not in window.frames:
                number = window.frames[caller, frame] = len(window.frames) + 1
                image = symbol = 0
                if frame.image:
                    image = self.once("images", frame.image.kind, frame.image.path,
                                      frame.image.build_id, "", 0, "")
                if frame.symbol:
                    symbol = self.once("symbols", image, frame.start, frame.size,
                                       frame.symbol.replace(NAMELESS, ""), 0)
                blob += leb128(caller and number - caller, image, symbol, frame.address)
            caller = window.frames[caller, frame]
        return caller

    def add_batch(self, window: Window, second: int, samples: list[Sample], events: list[Event],
                  lost: int) -> None:
        frames, counts = bytearray(), bytearray()
        for sample in samples:
            who = sample.thread
            if who not in window.threads:
                window.threads[who] = len(window.threads) + 1
                self.insert("threads", window.id, window.threads[who], who.pid, who.tid,
                            who.process, who.name, who.cgroup)
            counts += leb128(sample.event, window.threads[who], sample.cpu,
                             self.add_stack(window, sample.stack, frames), sample.samples,
                             sample.weight)
        batch = self.insert("batches", None, window.id, second * SECOND, (second + 1) * SECOND,
                            lost, bytes(frames), bytes(counts))
        for number, event in enumerate(events):
            own = [sample for sample in samples if sample.event == number]
            self.insert("tallies", batch, number, sum(s.samples for s in own),
                        sum(s.samples for s in own if not s.stack[-1].image), 0, SECOND,
                        event.running)

    def record(self, *batches: list[Sample], events: list[Event] | None = None, lost: int = 0,
               target: str = "./app", note: str = "", machine: str = "x86_64",
               start: int = START, metrics: dict[str, str] | None = None) -> Path:
        """Add a recording whose batches last a second each, two to a window."""
        events = events or [Event()]
        recording = self.insert("recordings", None, start * SECOND,
                                (start + len(batches)) * SECOND, 1, 0, "mips/74K", "board",
                                "6.1.0", machine, target, 1, note, 2)
        for number, event in enumerate(events):
            self.insert("events", recording, number, event.name, "count", event.period,
                        event.frequency, event.kernel, event.user, 0, 4, 0)
        for number, (name, formula) in enumerate((metrics or {}).items()):
            self.insert("metrics", recording, number, name, "", formula)
        for index, samples in enumerate(batches):
            if index % 2 == 0:
                window = Window(self.insert("windows", None, recording))
            self.add_batch(window, start + index, samples, events, lost)
        self.db.commit()
        return self.path

    def add_region(self, name: str, entries: int, count: int, event: int = 0) -> None:
        """To the newest batch."""
        batch, = self.db.execute("SELECT max(id) FROM batches").fetchone()
        self.insert("regions", batch, name, event, entries, count)
        self.db.commit()


class ReportCase(Case):
    def new_store(self, name: str = "pmud_data") -> Store:
        store = Store(self.scratch / name)
        self.addCleanup(store.db.close)
        return store

    def text(self, *args: object, status: int = 0) -> str:
        return self.tool("pmureport", *args, cwd=self.scratch, status=status).stdout

    def errors(self, *args: object, status: int = 0) -> str:
        return self.tool("pmureport", *args, cwd=self.scratch, status=status).stderr

    def report(self, *args: object) -> Any:
        return json.loads(self.text(*args, "--json").encode())

    def rows(self, keys: str, *args: object) -> list[tuple[Any, ...]]:
        return [tuple(row[key] for key in keys.split()) for row in self.report(*args)["rows"]]

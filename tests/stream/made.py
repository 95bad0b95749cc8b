"""Streams and programs of any byte order and word size, made up field by field."""
import struct
from dataclasses import dataclass, field
from typing import Any, Sequence

from profiling import ProfilerCase

IP, TID, TIME, READ, CHAIN, PERIOD, IDENTIFIER = 1, 2, 4, 16, 32, 256, 1 << 16
KERNEL, USER, EXEC = 1, 2, 1 << 13
USER_PART = (1 << 64) - 512
AGENT, FIRMWARE, NOTE, METRIC, KERNEL_PART, VDSO, REGION, END = range(0x706D7501, 0x706D7509)
MIPS, POWER64, HEXAGON = 8, 21, 164
BASE, CODE = 0x400000, 0x401000
ID = bytes(range(1, 21))


def text(words: str, unit: int = 8) -> bytes:
    return words.encode() + bytes(unit - len(words.encode()) % unit)


@dataclass
class Event:
    type: int = 1
    config: int = 0
    period: int = 1000
    fields: int = IP | TID | TIME | IDENTIFIER
    read_format: int = 0
    user_only: bool = False


@dataclass
class Board:
    """Writes what perf would on a machine of this kind."""
    order: str = "<"
    wide: bool = False
    events: list[Event] = field(default_factory=lambda: [Event()])
    facts: dict[int, str] = field(
        default_factory=lambda: {3: "board", 4: "4.14.0", 6: "mips", 8: "MIPS 34Kc V5.5"})
    build_ids: dict[str, bytes] = field(default_factory=dict)

    def pack(self, layout: str, *values: Any) -> bytes:
        return struct.pack(self.order + layout, *values)

    def words(self, *values: int) -> bytes:
        return self.pack(f"{len(values)}Q", *values)

    def record(self, kind: int, body: bytes = b"", misc: int = 0) -> bytes:
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def other(self, kind: int, body: bytes, time: int = 0, misc: int = 0) -> bytes:
        return self.record(kind, body + self.words(0, time, 1), misc)

    def comm(self, pid: int, name: str, time: int = 0) -> bytes:
        return self.other(3, self.pack("ii", pid, pid) + text(name), time, EXEC)

    def fork(self, pid: int, parent: int, time: int = 0) -> bytes:
        return self.other(7, self.pack("4iQ", pid, parent, pid, parent, time), time)

    def mmap(self, pid: int, path: str, time: int = 0, start: int = BASE, size: int = 0x2000,
             offset: int = 0) -> bytes:
        return self.other(1, self.pack("iiQQQ", pid, pid, start, size, offset) + text(path), time,
                          KERNEL if pid < 0 else USER)

    def lost(self, count: int, time: int = 0) -> bytes:
        return self.other(2, self.words(1, count), time)

    def ksymbol(self, start: int, size: int, name: str) -> bytes:
        return self.other(17, self.pack("QIHH", start, size, 2, 0) + text(name))

    def sample(self, ip: int, time: int = 10, pid: int = 7, event: int = 0, mode: int = USER,
               rest: Sequence[int] = ()) -> bytes:
        return self.record(9, self.pack("QQiiQ", event + 1, ip, pid, pid, time) + self.words(*rest),
                           mode)

    def round(self) -> bytes:
        return self.record(68)

    def extra(self, kind: int, *parts: int | str) -> bytes:
        body = b"".join(self.words(part) if isinstance(part, int) else text(part, 1)
                        for part in (kind, *parts))
        return self.record(65, body + bytes(-len(body) % 8))

    def name(self, event: int, name: str) -> bytes:
        return self.record(78, self.words(2, event + 1) + text(name))

    def start(self, path: str = "/bin/app") -> bytes:
        return self.comm(7, "app", 1) + self.mmap(7, path, 2)

    def attr(self, event: Event) -> bytes:
        bits = [18] + [5] * event.user_only
        flags = sum(1 << (bit if self.order == "<" else 63 - bit) for bit in bits)
        return self.pack("II5Q", event.type, 96, event.config, event.period, event.fields,
                         event.read_format, flags).ljust(96, b"\0")

    def features(self) -> dict[int, bytes]:
        return {number: self.pack("I", len(text(fact, 64))) + text(fact, 64)
                for number, fact in self.facts.items()}

    def build_id_records(self, kind: int) -> bytes:
        return b"".join(self.record(kind, self.pack("i20sB3x", -1, known, len(known))
                                    + text(path, 64), USER | 1 << 15)
                        for path, known in self.build_ids.items())

    def magic(self, size: int) -> bytes:
        return self.words(0x32454C4946524550, size)

    def pipe(self, *records: bytes) -> bytes:
        return b"".join([
            self.magic(16),
            *(self.record(64, self.attr(event) + self.words(number + 1))
              for number, event in enumerate(self.events)),
            *(self.record(80, self.words(number) + body)
              for number, body in self.features().items()),
            self.build_id_records(67), *records])

    def file(self, *records: bytes) -> bytes:
        count, data = len(self.events), b"".join(records)
        attrs = b"".join(self.attr(event) + self.words(104 + 8 * number, 8)
                         for number, event in enumerate(self.events))
        start = 104 + 8 * count + len(attrs)
        features = dict(sorted({2: self.build_id_records(0), **self.features()}.items()))
        table, at = b"", start + len(data) + 16 * len(features)
        for body in features.values():
            table += self.words(at, len(body))
            at += len(body)
        bits = self.pack("Q" if self.wide else "I", sum(1 << number for number in features))
        return b"".join([self.magic(104), self.words(112, 104 + 8 * count, len(attrs), start,
                                                     len(data), 0, 0),
                         bits.ljust(32, b"\0"), self.words(*range(1, count + 1)), attrs, data,
                         table, *features.values()])

    def compressed(self, data: bytes, piece: int = 37, newer: bool = False) -> bytes:
        """One zstd frame of stored blocks, cut into records without regard to what it holds."""
        frame = b"\x28\xb5\x2f\xfd\x00\x38" + b"".join(
            (len(data[at:at + 100]) << 3).to_bytes(3, "little") + data[at:at + 100]
            for at in range(0, len(data), 100))
        pieces = [frame[at:at + piece] for at in range(0, len(frame), piece)]
        return b"".join(self.record(83, self.words(len(part)) + part + bytes(-len(part) % 8))
                        if newer else self.record(81, part) for part in pieces)

    def program(self, names: Sequence[str] = ("first", "second"), build_id: bytes = b"",
                size: int = 0x1800, base: int = BASE, machine: int = MIPS, fixed: bool = True,
                code: bytes = b"") -> bytes:
        """An ELF file of one segment, with a function every 256 bytes from its second page."""
        word, wide = "Q" if self.wide else "I", self.wide
        note = self.pack("III4s", 4, len(build_id), 3 if build_id else 0, b"GNU") + build_id
        strings, symbols = b"\0", bytes(24 if wide else 16)
        for number, name in enumerate(names):
            place = (base + 0x1000 + 256 * number, 256)
            symbols += (self.pack("IBBHQQ", len(strings), 0x12, 0, 1, *place) if wide
                        else self.pack("IIIBBH", len(strings), *place, 0x12, 0, 1))
            strings += text(name, 1)
        strings += bytes(-len(strings) % 8)

        def segment(kind: int, at: int, length: int) -> bytes:
            place = (at, base + at, base + at, length, length)
            return (self.pack("II6Q", kind, 5, *place, 4) if wide
                    else self.pack("8I", kind, *place, 5, 4))

        def section(kind: int, at: int, length: int, link: int = 0, each: int = 0) -> bytes:
            return self.pack(f"II4{word}II2{word}", 0, kind, 6 * (kind == 1),
                             (base + at) * (kind == 1), at, length, link, kind == 2, 1, each)

        sections = [section(0, 0, 0), section(1, 0x1000, size - 0x1000),
                    section(2, size, len(symbols), 3, 24 if wide else 16),
                    section(3, size + len(symbols), len(strings))]
        top = self.pack(f"4s3B9xHHI3{word}I6H", b"\x7fELF", 1 + wide, 1 + (self.order == ">"), 1,
                        2 if fixed else 3, machine, 1, 0, 64, size + len(symbols) + len(strings), 0,
                        64, len(segment(1, 0, 0)), 2, len(sections[0]), 4, 3)
        top = top.ljust(64, b"\0") + segment(1, 0, size) + segment(4, 256, len(note))
        image = (top.ljust(256, b"\0") + note).ljust(0x1000, b"\0") + code
        return image.ljust(size, b"\0") + symbols + strings + b"".join(sections)


def boards(**settings: Any) -> list[Board]:
    return [Board(order, wide, **settings) for order in "<>" for wide in (False, True)]


class StreamCase(ProfilerCase):
    def load(self, stream: bytes, *options: object, status: int = 0) -> str:
        """Load a stream with the scratch folder's sysroot, if it has one. Returns the messages."""
        root = self.scratch / "root"
        return self.tool("pmud", "-d", self.store, "--from", self.write("stream", stream), *options,
                         *(["--sysroot", root] if root.exists() else []), status=status).stderr

    def named(self) -> dict[str, int]:
        return {name: count for name, count in self.samples().items() if name != "[unknown]"}

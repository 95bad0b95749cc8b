"""Choosing what to read, and what happens when it cannot be read or written."""
import os
import random
import subprocess
from typing import Any

from stores import START, Event, Image, ReportCase, Sample, Thread, stack
from support import main, program


class Filters(ReportCase):
    def setUp(self) -> None:
        super().setUp()
        store = self.new_store()
        store.record([Sample(stack("old"), 100)], target="./first")
        store.record(
            [Sample(stack("a"), 1)],
            [Sample(stack("a"), 2, thread=Thread(20, 21, "a-very-long-nam"))],
            [Sample(stack("a") + stack("b", Image("/lib/libc.so.6", "0c")), 4)],
            [Sample(stack("c", Image("[kernel]")), 8)],
            [Sample(stack("a"), 16, event=1)], events=[Event(), Event("L2_MISSES:0x3")], lost=1)

    def test_each_filter(self) -> None:
        for samples, *args in [
            (31,), (100, "-r1"), (131, "-r", "all"), (131, "-r", "1,2,2"), (100, "pmud_data@1"),
            (16, "-e", "l2-misses"), (15, "-e", "CYCLES"), (31, "-e", "cycles,l2_misses:0x3"),
            (2, "-p", "20"), (2, "-p", "a-very-long-name-indeed"), (29, "-p", "ap*"), (0, "-pz"),
            (4, "-i", "libc.so.6"), (4, "-i", "/lib/*"), (4, "-i", "0c"), (8, "-i", "[kernel]"),
            (12, "-i", "libc*", "-i", "[kernel]"), (17, "-i", "app", "-p", "app"),
            (6, "--since=+1s", "--until=+3"), (30, "--since=+600ms"), (1, "--until=+600ms"),
            (24, f"--since=@{START + 3}"), (103, "--until=2030-03-17T17:46:42Z"),
            (28, "--since=2030-03-17 19:46:42 +0200"), (0, "--since=2030-03-19"),
        ]:
            with self.subTest(args):
                report = self.report(*args)
                self.assertEqual(report["samples"], samples)
                self.assertEqual(sum(row["samples"] for row in report["rows"]), samples)

    def test_local_and_relative_times(self) -> None:
        done = self.tool("pmureport", "--since=2030-03-17 12:46:44", cwd=self.scratch,
                         env={"TZ": "EST5"})
        self.assertIn("16 received, 1 lost", done.stdout)
        self.assertIn("1.00 s from 2030-03-17 12:46:44 -0500", done.stdout)
        self.assertEqual(self.report("--since=-36500d")["samples"], 131)
        self.assertEqual(self.report("--until=-36500d")["samples"], 0)

    def test_heading_tells_what_was_left_out(self) -> None:
        self.assertIn("31 received, 2 selected", self.text("-p", 20))

    def test_list(self) -> None:
        self.assertEqual([(r["id"], r["target"], r["received"]) for r in self.report("--list")],
                         [(1, "./first", 100), (2, "./app", 31)])
        self.assertRegex(self.text("--list"), r"2  2030.* 5.00 +31  CYCLES,L2_MISSES:0x3: ./app")

    def test_merging_goes_by_name_and_period(self) -> None:
        other = self.new_store("other").record(
            [Sample(stack("z"), 1), Sample(stack("old"), 10, event=1),
             Sample(stack("new"), 20, event=1)], events=[Event("STALLS"), Event(period=10_000)])
        self.assertEqual(self.rows("symbol samples percent", "pmud_data@1", other, "./other"),
                         [("old", 110, 50), ("new", 20, 50), ("z", 1, 100)])

    def test_refusals(self) -> None:
        refusals: list[Any] = [
            (1, "no recording 9", "-r9"), (1, "no event 'CYC'", "-eCYC"), (2, "missing", "missing"),
            (2, "symbol, image", "--by=file"), (2, "takes a time", "--since=5"),
            (2, "takes a time", "--since=2030-02-30"), (2, "takes a time", "--until=+9e99"),
            (2, "whole stacks", "--diff=1", "-ffolded"), (2, "nowhere", "--sysroot=nowhere"),
            (2, "--help", "--nonsense"), (2, "cannot write", "-o", "/dev/full"),
        ]
        for status, message, *args in refusals:
            with self.subTest(args):
                self.assertIn(message, self.errors(*args, status=status))

    def test_failure_keeps_the_old_output(self) -> None:
        output = self.write("out/report", "old")
        self.text("-r9", "-o", output, status=1)
        self.assertEqual([file.read_text() for file in output.parent.iterdir()], ["old"])

    def test_closed_pipe(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for name in "text", "json", "folded", "pprof", "html":
            done = subprocess.run([program("pmureport"), "-f", name], cwd=self.scratch,
                                  stdout=writer, stderr=subprocess.PIPE)
            self.assertEqual((done.returncode, done.stderr), (0, b""), name)


class Damage(ReportCase):
    def test_missing_parts(self) -> None:
        for index, (change, message) in enumerate([
            ("DELETE FROM images", "image is missing"),
            ("DELETE FROM symbols", "symbol is missing"),
            ("DELETE FROM threads", "thread is missing"),
            ("DELETE FROM events", "event is missing"),
            ("DELETE FROM recordings", "no recording"), ("DROP TABLE tallies", "tallies"),
            ("UPDATE batches SET frames = x'00'", "frames are damaged"),
            ("UPDATE batches SET frames = x''", "counts are damaged"),
        ]):
            with self.subTest(change):
                store = self.new_store(str(index))
                store.record([Sample(stack("main work"))])
                store.db.executescript(change)
                self.assertIn(message, self.errors(store.path, status=2))

    def test_random_blobs_give_a_report_or_a_message(self) -> None:
        store = self.new_store()
        store.record([Sample(stack("main work")), Sample(stack("main rest", Image("/b")))])
        blobs = store.db.execute("SELECT frames, counts FROM batches").fetchone()
        chance = random.Random(1)
        for _ in range(60):
            changed = [bytearray(blob) for blob in blobs]
            blob = chance.choice(changed)
            blob[chance.randrange(len(blob))] = chance.choice([0, 1, 2, 3, 0x7f, 0x80, 0xff])
            store.db.execute("UPDATE batches SET frames = ?, counts = ?", changed)
            store.db.commit()
            view = chance.choice(["--total", "-fhtml", "-fpprof"])
            done = subprocess.run([program("pmureport"), store.path, view], capture_output=True)
            self.assertIn((done.returncode, b"is damaged" in done.stderr),
                          [(0, False), (2, True)], changed)


if __name__ == "__main__":
    main()

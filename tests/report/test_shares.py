"""What shares and metrics rest on: periods, unsampled time, whole stacks, regions and ranges."""
import sqlite3
from contextlib import closing

from stores import (APP, FORMAT_1, FORMAT_2, NAMELESS, START, TRUNCATED, UNSAMPLED, Event, Frame,
                    ReportCase, Sample, Thread, stack)
from support import main


class Weights(ReportCase):
    def test_folded_stacks_follow_the_periods(self) -> None:
        self.new_store().record([Sample(stack("a"), 9, weight=10), Sample(stack("b"), weight=30)],
                                events=[Event(period=0, frequency=99)])
        self.assertEqual(self.text("-ffolded"), "app;a 10\napp;b 30\n")
        self.assertIn("sums of periods", self.errors("-ffolded"))

    def test_folded_stacks_of_merged_periods(self) -> None:
        store = self.new_store()
        store.record([Sample(stack("a"), 4)], events=[Event(period=10)])
        store.record([Sample(stack("b"), 4)], events=[Event(period=30)])
        self.assertEqual(self.text("-ffolded", "-r", "all"), "app;a 40\napp;b 120\n")

    def test_what_got_no_sample_has_its_share(self) -> None:
        self.new_store().record([
            Sample(stack("spin"), 13),
            Sample([UNSAMPLED], 0, weight=87_000, thread=Thread(-1, -1, "[unsampled]"))])
        self.assertEqual(self.rows("symbol samples percent"),
                         [("[unsampled]", 0, 87), ("spin", 13, 13)])
        self.assertEqual(self.rows("process percent", "--by", "process")[1], ("app", 13))
        self.assertEqual(self.text("-ffolded"), "[unsampled];[unsampled] 87\napp;spin 13\n")
        self.assertIn("87.0% of CYCLES got no sample", self.text())

    def test_truncated_stacks(self) -> None:
        self.new_store().record([Sample(stack("main work"), 9999),
                                 Sample([TRUNCATED] + stack("work"))])
        self.assertIn("Stacks     99.9% whole", self.text())
        self.assertEqual(self.report()["whole_stacks"], 99.99)
        self.assertIn("app;[truncated];work 1\n", self.text("-ffolded"))
        self.assertIn(("[truncated]", 1), self.rows("symbol total_samples", "--callers", "work"))
        self.assertIn('["[truncated]"', self.text("-fhtml"))

    def test_a_range_of_time_spans_restarts(self) -> None:
        store = self.new_store()
        store.record([Sample(stack("old"), 1)], events=[Event("OTHER")], start=START - 100)
        store.record([Sample(stack("a"), 2)])
        store.record([Sample(stack("b"), 4)], start=START + 10)
        self.assertEqual(self.text("-ffolded", f"--since=@{START}"), "app;a 2\napp;b 4\n")
        self.assertEqual(self.report(f"--since=@{START}", "-r2")["samples"], 2)
        self.assertEqual(self.report("--since=+0s")["samples"], 4)
        self.assertEqual(self.report(f"--since=@{START + 99}")["samples"], 0)


class Groups(ReportCase):
    def setUp(self) -> None:
        super().setUp()
        self.new_store().record(2 * [
            Sample(stack("f"), count, thread=Thread(pid, pid, name, name, cgroup))
            for count, pid, name, cgroup in [(1, 1, "true", "/a"), (2, 2, "true", "/a/b"),
                                             (4, 3, "true", "/ab"), (8, 4, "sh", "/")]])

    def test_processes_of_one_name(self) -> None:
        self.assertEqual(self.rows("process pid processes samples", "--by", "process"),
                         [("sh", 4, 1, 16), ("true", None, 3, 14)])
        self.assertIn("true (3 processes)", self.text("--by", "process"))
        self.assertEqual(self.rows("pid", "--by", "pid"), [(4,), (3,), (2,), (1,)])

    def test_cgroups(self) -> None:
        self.assertEqual(self.rows("cgroup samples", "--by", "cgroup"),
                         [("/", 16), ("/ab", 8), ("/a/b", 4), ("/a", 2)])
        for path, samples in ("/a", 6), ("a/", 6), ("/sys/fs/cgroup/a/b", 4), ("/", 30), ("*b", 12):
            self.assertEqual(self.report("--cgroup", path)["samples"], samples, path)


class Addresses(ReportCase):
    def test_functions_that_have_no_name(self) -> None:
        self.new_store().record([Sample([Frame(APP, NAMELESS, address, address & ~0xff)])
                                 for address in (0x104, 0x108, 0x200)])
        self.assertEqual(self.rows("symbol samples"), [("app+0x100", 2), ("app+0x200", 1)])
        self.assertEqual(self.rows("symbol", "--callers", "0x100"), [("app+0x100",)])
        self.assertIn("lacks symbols", self.text())

    def test_mips16_loses_its_low_bit(self) -> None:
        self.new_store().record([Sample([Frame(APP, "f", 0x105, 0x100)])], machine="mips")
        self.assertRegex(self.text("--by", "address"), r"0x104 +\? +f\+0x4\n")


class Metrics(ReportCase):
    EVENTS = [Event(), Event("INSTRUCTIONS", period=500, running=500_000_000)]
    SAMPLES = [Sample(stack("main fast"), 100), Sample(stack("main fast"), 300, event=1),
               Sample(stack("main slow"), 200, cpu=1), Sample(stack("main slow"), 20, 1, cpu=1),
               Sample(stack("main rare"), 100), Sample(stack("main rare"), 19, event=1)]

    def setUp(self) -> None:
        super().setUp()
        self.store = self.new_store()
        self.store.record(self.SAMPLES, events=self.EVENTS,
                          metrics={"ipc": "INSTRUCTIONS / CYCLES"})

    def ipc(self, key: str, *args: str) -> dict[object, object]:
        return {name: row["ipc"] for name, row in self.rows(key + " metrics", *args)}

    def test_each_grouping(self) -> None:
        self.assertEqual(self.ipc("symbol"), {"fast": 3, "slow": 0.1, "rare": None})
        self.assertEqual(self.ipc("cpu", "--by", "cpu"), {0: 319 / 200, 1: 0.1})
        self.assertEqual(self.ipc("symbol", "--total")["main"], 339 / 400)
        self.assertEqual(self.report()["metrics"][0]["value"], 339 / 400)
        self.assertRegex(self.text(), r"ipc 0.85\n(.|\n)* ipc  Image(.|\n)* 3.00  app +fast\n")
        self.assertRegex(self.text(), " -  app +rare\n")

    def test_recordings_that_differ_give_no_ratio(self) -> None:
        self.store.record([Sample(stack("main fast"), 500)])
        self.assertEqual(self.report("-r", "all")["metrics"], [])
        self.assertIn("ipc is left out", self.text("-r", "all"))

    def test_no_row_has_a_part_of_the_elapsed_time(self) -> None:
        self.store.db.executescript("UPDATE metrics SET formula = 'CYCLES / #seconds'")
        self.assertIn("left out: it needs #seconds", self.text())

    def test_a_formula_that_cannot_be_read(self) -> None:
        self.store.db.executescript("UPDATE metrics SET formula = '1 +'")
        self.assertIn("cannot be read", self.text())


class Releases(ReportCase):
    def load(self, dump: str) -> None:
        with closing(sqlite3.connect(self.write("pmud_data/samples.db", ""))) as db:
            db.executescript(dump)

    def test_format_1(self) -> None:
        self.load(FORMAT_1.read_text())
        self.assertEqual(self.rows("event symbol samples"), [
            ("CYCLES", "work", 600), ("CYCLES", "do_page_fault", 40), ("CYCLES", "[unknown]", 14),
            ("CPU_CLOCK", "main", 4)])
        self.assertNotIn("whole_stacks", self.report())

    def test_format_2(self) -> None:
        self.load(FORMAT_2.read_text())
        self.assertEqual(self.rows("event symbol weight metrics"), [
            ("CYCLES", "[unsampled]", 45000, {"miss_share": None}),
            ("CYCLES", "work", 30000, {"miss_share": 2}),
            ("MISSES", "work", 600, {"miss_share": 2}),
            ("CYCLES", "app+0x2000", 25000, {"miss_share": None})])
        self.assertEqual(self.rows("region event entries count metrics", "--by", "region"), [
            ("fft", "CYCLES", 3, 8000, {"miss_share": 5}),
            ("fft", "MISSES", 3, 400, {"miss_share": 5})])
        self.assertRegex(self.text("--by", "region"), r"8000 +3 +400 +3 +5.00  fft\n")
        self.assertEqual(self.rows("cgroup", "--by", "cgroup")[0], ("/system.slice/app.service",))


if __name__ == "__main__":
    main()

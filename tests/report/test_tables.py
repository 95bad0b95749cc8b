"""Reports by each key, with totals, callers and comparisons."""
from stores import APP, Event, Frame, Image, ReportCase, Sample, Thread, stack
from support import main

LIBRARY = Image("/lib/libz.so.1", "bb22")
WORKER = Thread(10, 11, "app", "worker")
NOBODY = Thread(-1, -1, "", "")


class Keys(ReportCase):
    def setUp(self) -> None:
        super().setUp()
        self.new_store().record(
            [Sample(stack("main parse"), 30), Sample(stack("main solve"), 20, thread=WORKER)],
            [Sample(stack("main parse"), 20, cpu=3), Sample([Frame(None)], 5, thread=NOBODY)],
            [Sample(stack("main") + stack("inflate", LIBRARY), 15, thread=Thread(7, 7, "zcat")),
             Sample([Frame(LIBRARY, "", 1)], 6), Sample([Frame(LIBRARY, "", 2)], 4)], lost=2)

    def test_symbol(self) -> None:
        self.assertEqual(self.rows("event image symbol samples percent"), [
            ("CYCLES", "/opt/app", "parse", 50, 50), ("CYCLES", "/opt/app", "solve", 20, 20),
            ("CYCLES", LIBRARY.path, "inflate", 15, 15),
            ("CYCLES", LIBRARY.path, "[unknown]", 10, 10)])

    def test_image(self) -> None:
        self.assertEqual(self.rows("image build_id samples", "--by", "image"),
                         [("/opt/app", "aa11", 70), (LIBRARY.path, "bb22", 25)])

    def test_process(self) -> None:
        self.assertEqual(self.rows("process pid samples", "--by", "process"),
                         [("app", 10, 80), ("zcat", 7, 15), ("[unknown]", -1, 5)])

    def test_thread(self) -> None:
        self.assertEqual(self.rows("thread tid samples", "--by", "thread", "-n", 2),
                         [("app", 10, 60), ("worker", 11, 20)])

    def test_cpu(self) -> None:
        self.assertEqual(self.rows("cpu samples", "--by", "cpu"), [(0, 80), (3, 20)])

    def test_address(self) -> None:
        self.assertEqual(self.rows("address samples", "--by", "address")[-2:],
                         [("0x1", 6), ("0x2", 4)])

    def test_two_keys(self) -> None:
        self.assertEqual(self.rows("cpu symbol samples", "--by", "cpu,symbol", "-n", 3),
                         [(0, "parse", 30), (0, "solve", 20), (3, "parse", 20)])

    def test_heading(self) -> None:
        report = self.report()
        self.assertEqual([report[key] for key in "samples lost unattributed duration cpu".split()],
                         [100, 6, 5, 3, "mips/74K"])
        self.assertEqual(report["events"][0]["period"], 1000)

    def test_text(self) -> None:
        self.assertEqual(self.tool("pmureport", "-n3", cwd=self.scratch, env={"TZ": "UTC"}).stdout,
                         "Recording  1 in pmud_data: ./app\n"
                         "CPU        mips/74K (x86_64)\n"
                         "Event      CYCLES every 1000 events, 100 samples\n"
                         "Duration   3.00 s from 2030-03-17 17:46:40 +0000\n"
                         "Samples    100 received, 6 lost, 5 unattributed\n"
                         "Stacks     100.0% whole\n"
                         "Note       /lib/libz.so.1 lacks symbols: --debug-dir can lead to a file "
                         "with build id bb22\n"
                         "\n"
                         "    Share  Samples  Image      Symbol\n"
                         "   50.00%       50  app        parse\n"
                         "   20.00%       20  app        solve\n"
                         "   15.00%       15  libz.so.1  inflate\n")


class Events(ReportCase):
    def test_a_column_for_each(self) -> None:
        self.new_store().record(
            [Sample(stack("a"), 3), Sample(stack("b"), 1), Sample(stack("b"), 7, event=1)],
            events=[Event(), Event("DCACHE_MISSES_OF_A_LONG_NAME", running=250_000_000)])
        text = self.text()
        self.assertIn("multiplexed: on a counter 25.0% of the time", text)
        self.assertEqual(text.splitlines()[-4:], [
            "   CYCLES           DCACHE_MISSES_OF_A_LONG_NAME",
            "    Share  Samples                         Share  Samples  Image  Symbol",
            "   75.00%        3                         0.00%        0  app    a",
            "   25.00%        1                       100.00%        7  app    b"])

    def test_never_scheduled(self) -> None:
        self.new_store().record([], events=[Event(running=0)], note="one\ntwo")
        self.assertRegex(self.text(), "never scheduled(.|\n)*Note +one\nNote +two\n")

    def test_namesakes_stay_apart(self) -> None:
        self.new_store().record([Sample(stack("a"), n + 1, event=n) for n in range(3)],
                                events=[Event(user=False), Event(), Event(period=5)])
        self.assertEqual(self.rows("event samples"),
                         [("CYCLES:k", 1), ("CYCLES", 2), ("CYCLES:2", 3)])
        self.assertEqual(self.rows("samples", "-e", "cycles:2"), [(3,)])

    def test_shares_follow_periods(self) -> None:
        self.new_store().record([Sample(stack("a"), 9, weight=10), Sample(stack("b"), weight=30)],
                                events=[Event(period=0, frequency=99)])
        self.assertEqual(self.rows("symbol percent"), [("b", 75), ("a", 25)])


class Names(ReportCase):
    def test_demangling(self) -> None:
        names = {"_ZN2ns3addEii": "ns::add(int, int)", "_Z3maxIiET_S0_": "max<int>(int)",
                 "_Znwm@plt": "operator new(unsigned long)@plt", "_Zip": "_Zip", "f": "f",
                 "_ZN4core3fmt5write17h0123456789abcdefE": "core::fmt::write",
                 "_RNvCs1234_7mycrate4work": "mycrate::work"}
        self.new_store().record([Sample(stack(name)) for name in names])
        self.assertEqual(self.rows("symbol"), [(name,) for name in names.values()])
        self.assertEqual(self.rows("symbol", "--no-demangle"), [(name,) for name in names])
        for wanted in "add", "::ns::add", "ns::add(int, int)", "_ZN2ns3addEii":
            self.assertEqual(self.rows("symbol", "--callers", wanted), [("ns::add(int, int)",)])

    def test_names_that_do_not_match(self) -> None:
        self.new_store().record([Sample(stack("_ZN2ns3addIN1a1bIiEEEEvv"))])
        self.assertEqual(self.rows("symbol", "--callers", "add"), [("ns::add<a::b<int> >()",)])
        for wanted in "::add", "ns", "b", "dd":
            self.assertIn("no samples in", self.errors("--callers", wanted, status=1))

    def test_any_bytes(self) -> None:
        self.new_store().record([Sample([Frame(APP, "a\udcff\x1b[2J\né")])])
        self.assertEqual(self.rows("symbol"), [("a\ufffd\x1b[2J\né",)])
        self.assertIn(" a\ufffd\ufffd[2J\ufffdé\n", self.text())

    def test_two_builds_of_one_path(self) -> None:
        self.new_store().record([Sample(stack("f"), 2), Sample(stack("f", Image(APP.path, "cc")))])
        self.assertRegex(self.text(), r"2  app \(aa11\) +f\n.*1  app \(cc\) +f\n")


class Calls(ReportCase):
    def setUp(self) -> None:
        super().setUp()
        self.new_store().record([
            Sample(stack("main walk walk walk"), 40), Sample(stack("main walk visit"), 25),
            Sample(stack("main load walk visit") + stack("fault", Image("[kernel]")), 5),
            Sample(stack("main load"), 30)])

    def test_recursion_counts_once(self) -> None:
        self.assertEqual(self.rows("symbol total_samples samples", "--total"), [
            ("main", 100, 0), ("walk", 70, 40), ("load", 35, 30), ("visit", 30, 25),
            ("fault", 5, 5)])

    def test_callers_and_callees(self) -> None:
        self.assertEqual(
            self.rows("role symbol total_percent percent", "--callers=walk", "--callees=walk"),
            [("caller", "main", 65, 0), ("caller", "walk", 40, 40), ("caller", "load", 5, 0),
             ("function", "walk", 70, 40), ("callee", "walk", 40, 40), ("callee", "visit", 30, 25)])
        self.assertRegex(self.text("--callers", "visit"), r"30.00% +25.00% +25  caller +app +walk")

    def test_no_call_chains(self) -> None:
        store = self.new_store("flat")
        store.record([Sample(stack("main"))])
        store.db.executescript("UPDATE recordings SET call_graph = 0")
        self.assertIn("pmud -g", self.text("flat", "--total"))
        self.assertNotIn("pmud -g", self.text("flat") + self.text("--total"))

    def test_unknown_function(self) -> None:
        self.assertIn("'wal'", self.errors("--callers", "wal", status=1))


class Comparisons(ReportCase):
    @staticmethod
    def split(image: Image, pid: int, **samples: int) -> list[Sample]:
        return [Sample([Frame(image, name, pid, pid)], count, thread=Thread(pid, pid))
                for name, count in samples.items()]

    def changes(self, *args: object) -> list[tuple[str, int, int, float]]:
        return [(row["symbol"], row["baseline"]["samples"], row["samples"], row["change"])
                for row in self.report(*args)["rows"]]

    def test_recordings_of_two_builds(self) -> None:
        store = self.new_store()
        store.record(self.split(APP, 1, same=40, gone=10, slower=20, faster=30))
        store.record(self.split(Image("/new/app", "cc"), 2, same=80, slower=90, faster=24, new=6))
        self.assertEqual(self.changes("--diff", 1), [
            ("slower", 20, 90, 25), ("faster", 30, 24, -18), ("gone", 10, 0, -10),
            ("new", 0, 6, 3), ("same", 40, 80, 0)])
        self.assertEqual(self.changes("-d", "pmud_data@1", "--diff", "pmud_data@2")[0],
                         ("slower", 90, 20, -25))
        self.assertEqual(self.rows("process change", "--diff", 1, "--by", "process"), [("app", 0)])
        self.assertRegex(self.text("--diff", 1), r"\+25.00 +20.00% +45.00% +20 +90  app +slower")

    def test_stores_of_a_renamed_program(self) -> None:
        shared = self.split(LIBRARY, 1, a=50)
        old = self.new_store("old").record(self.split(Image("/v1"), 1, a=10, b=40) + shared)
        self.new_store().record(self.split(Image("/v2"), 1, b=20, a=30) + shared)
        self.assertEqual(self.changes("--diff", old),
                         [("a", 10, 30, 20), ("b", 40, 20, -20), ("a", 50, 50, 0)])


if __name__ == "__main__":
    main()

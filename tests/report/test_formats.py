"""Folded stacks, and pprof files as pprof itself reads them."""
import gzip
import re

from binaries import NESTED, BinaryCase
from stores import APP, Event, Frame, Image, Sample, Thread, stack
from support import main


class Formats(BinaryCase):
    def record(self) -> None:
        self.new_store().record(
            [Sample(stack("main _Z4workv"), 30), Sample(stack("main"), 7, event=1)],
            [Sample(stack("main _Z4workv"), 20, cpu=1), Sample([Frame(None)], 2)],
            [Sample(stack("main") + [Frame(Image("/lib/libz.so"), "", 5)], 8),
             Sample([Frame(APP, "<[u8; 4]>\n\udcff")], 1, thread=Thread(process="a;b"))],
            events=[Event(), Event("MISSES:0x3",  period=10)])

    def pprof(self, *args: str) -> str:
        self.need("go")
        self.text("--format", "pprof", "-o", "out.pb.gz")
        return self.call("go", "tool", "pprof", *args, self.scratch / "out.pb.gz").stdout

    def test_folded(self) -> None:
        self.record()
        self.assertEqual(self.text("--format", "folded").splitlines(), [
            "a:b;<[u8: 4]>\ufffd\ufffd 1", "app;[unknown] 2", "app;main;[libz.so] 8",
            "app;main;work() 50"])
        self.assertRegex(self.errors("-ffolded"), "68 received(.|\n)*hold the first event")
        self.assertEqual(self.text("-ffolded", "-e", "misses"), "app;main 7\n")

    def test_pprof_is_gzip_and_its_text_is_utf8(self) -> None:
        self.record()
        self.text("-fpprof", "-o", "out")
        self.assertIn("<[u8; 4]>\n\ufffd".encode(),
                      gzip.decompress((self.scratch / "out").read_bytes()))

    def test_pprof_totals(self) -> None:
        self.record()
        self.assertRegex(self.pprof("-top"), r"Type: CYCLES_total\n(.|\n)* of 61000 total")
        top = self.pprof("-top", "-sample_index=CYCLES")
        self.assertRegex(top, r"Type: CYCLES\n(.|\n)*Duration: 3s(.|\n)* of 61 total")
        self.assertRegex(top, r"\n +50 .* 50 .* work\(\)\n")
        self.assertRegex(top, r"\n +0 .* 58 .* main\n")
        self.assertIn("File: app\nBuild ID: aa11\n", top)
        self.assertIn("68 received, 0 lost, 2 unattributed", top)
        self.assertIn("of 7 total", self.pprof("-top", "-sample_index=MISSES_0x3"))
        self.assertIn("for 60000, ", self.pprof("-top", "-tagfocus=process=app"))

    def test_compact_pprof_keeps_totals_within_pyroscopes_limits(self) -> None:
        wide = "x" * 20_000
        self.new_store().record(
            [Sample(stack(f"a{n // 150} b{n % 150} leaf{n % 2}"), 1 + n % 2) for n in range(20000)]
            + [Sample(stack(f"{wide}{n} leaf0"), 3) for n in range(400)]
            + [Sample(stack("main hot"), 8800)])
        self.text("-fpprof", "--compact", "-o", "out.pb.gz")
        file = self.scratch / "out.pb.gz"
        self.assertLessEqual(len(gzip.decompress(file.read_bytes())), 4 << 20)
        self.need("go")
        raw = self.call("go", "tool", "pprof", "-raw", file).stdout
        self.assertIn(len(re.findall(r"^ +\d+ +\d+: ", raw, re.M)), range(100, 16001))
        top = self.call("go", "tool", "pprof", "-top", "-sample_index=CYCLES", file).stdout
        self.assertRegex(top, r"of 40000 total(.|\n)*\n +20000 .* leaf1\n +11200 .* leaf0\n")
        self.assertRegex(top, r"\n +0 .* 8800 .* main\n")

    def test_pprof_names_the_busiest_program(self) -> None:
        self.new_store().record([Sample(stack("spin", Image("/bin/other")), 3),
                                 Sample(stack("copy", Image("/lib/libc.so.6")), 9),
                                 Sample(stack("a"), 2), Sample(stack("b"), 2)])
        self.assertIn("File: app\n", self.pprof("-top"))

    def test_pprof_lines(self) -> None:
        binary = self.build("app")
        self.record_nameless(self.image(binary), self.addresses(binary, "outer"))
        raw = self.pprof("-raw")
        file = re.escape(str(NESTED))
        self.assertRegex(raw, rf"M=1 inner {file}:8\b.*\n +middle {file}:14\b.*\n +outer {file}:20")
        self.assertIn(f"{binary} {self.image(binary).build_id} [FN][FL][LN][IN]", raw)


if __name__ == "__main__":
    main()

"""Symbols and lines from debug files, checked against addr2line."""
import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

from binaries import NESTED, BinaryCase
from stores import KERNEL, MODULE, START, UNREAD, Image
from support import main, program

Chain = list[tuple[str, str, int]]


class Lines(BinaryCase):
    def expected(self, binary: Path, addresses: range, addr2line: str) -> list[Chain]:
        output = self.call(addr2line, "-afie", binary, *map(hex, addresses)).stdout
        return [[(function, file, int(line.replace("?", "0")))
                 for function, file, line in re.findall(r"(.+)\n(.+):(\d+|\?).*\n", block)]
                for block in re.split(r"^0x\w+\n", output, flags=re.M)[1:]]

    def found(self, *args: object) -> list[Chain]:
        rows = sorted(self.report("--by", "address", *args)["rows"],
                      key=lambda row: int(row["address"], 16))
        return [[(line["function"], line["file"], line["line"])
                 for line in [row, *row["inlined_at"]]] for row in rows]

    def check(self, expected: list[Chain], *args: object) -> None:
        self.assertEqual(self.found(*args), expected)
        self.assertIn(["inner", "middle", "outer"], [[f[0] for f in chain] for chain in expected])
        self.assertEqual(self.rows("symbol samples", *args), [("outer", len(expected))])

    def check_build(self, *flags: str, compiler: str = "gcc", addr2line: str = "addr2line") -> None:
        self.need(addr2line)
        binary = self.build("out/app", *flags, compiler=compiler)
        addresses = self.addresses(binary, "outer")
        self.record_nameless(self.image(binary, "/target/app"), addresses)
        self.check(self.expected(binary, addresses, addr2line), "--debug-dir", "out")

    def test_position_independent(self) -> None:
        self.check_build("-pie", "-fPIE")

    def test_fixed_address_and_dwarf_4(self) -> None:
        self.check_build("-no-pie", "-gdwarf-4")

    def test_compressed(self) -> None:
        self.check_build("-gz")

    def test_clang_has_no_address_index(self) -> None:
        self.check_build(compiler="clang", addr2line="llvm-addr2line")

    def test_split_dwarf(self) -> None:
        self.check_build("-gsplit-dwarf", "-gdwarf-4", addr2line="llvm-addr2line")

    def test_big_endian_mips(self) -> None:
        self.check_build("-nostdlib", "-emain", compiler="mips-linux-gnu-gcc",
                         addr2line="mips-linux-gnu-addr2line")

    def test_power_descriptors_are_not_in_the_debug_file(self) -> None:
        binary = self.build("app", compiler="powerpc64-linux-gnu-gcc")
        listing = self.call("powerpc64-linux-gnu-objdump", "-d", binary).stdout
        start = int(re.findall(r"(?m)^(\w+) <\.outer>:", listing)[0], 16)
        self.record_nameless(self.image(binary), range(start, start + 16, 4))
        debug = self.write("debug/app.debug", "")
        self.call("powerpc64-linux-gnu-objcopy", "--only-keep-debug", binary, debug)
        self.call("powerpc64-linux-gnu-strip", binary)
        self.assertEqual(self.rows("symbol samples", "--debug-dir", debug.parent), [("outer", 4)])
        binary.unlink()
        self.assertEqual(self.rows("symbol samples", "--debug-dir", debug.parent), [("outer", 4)])

    def test_kernel_counts_from_stext(self) -> None:
        kernel = self.build("root/usr/lib/debug/boot/vmlinux-6.1.0", "-no-pie",
                            "-Wl,--defsym=_stext=outer-64")
        addresses = self.addresses(kernel, "outer")
        self.record_nameless(self.image(kernel, "[kernel]", KERNEL), range(64, 64 + len(addresses)))
        self.check(self.expected(kernel, addresses, "addr2line"), "--sysroot", "root")

    def test_module_is_relocated(self) -> None:
        module = self.build("out/app.ko", "-r", "-nostdlib", "-fno-reorder-functions")
        addresses = self.addresses(module, "outer")
        self.record_nameless(self.image(module, "[app]", MODULE), addresses)
        self.check(self.expected(module, addresses, "addr2line"), "--debug-dir", "out")

    def test_offsets_in_a_file_that_pmud_could_not_read(self) -> None:
        binary = self.build("root/bin/app", "-no-pie", "-Wl,-Ttext-segment=0x500000")
        addresses = self.addresses(binary, "outer")
        self.record_nameless(self.image(binary, "/bin/app", UNREAD),
                             range(addresses.start - 0x500000, addresses.stop - 0x500000))
        self.check(self.expected(binary, addresses, "addr2line"), "--sysroot", "root")

    def test_part_shared_by_dwz(self) -> None:
        self.need("dwz")
        binary, twin = self.build("out/app"), self.build("out/twin", "-O1")
        addresses = self.addresses(binary, "outer")
        expected = self.expected(binary, addresses, "addr2line")
        self.call("dwz", "-m", self.scratch / "out/shared", "-M", "/gone/shared", binary, twin)
        self.record_nameless(self.image(binary, "/target/app"), addresses)
        self.check(expected, "--debug-dir", "out")

    def test_addresses_of_one_line_share_a_row(self) -> None:
        binary = self.build("app")
        addresses = self.addresses(binary, "outer")
        self.record_nameless(self.image(binary), addresses)
        chains = [tuple(chain) for chain in self.expected(binary, addresses, "addr2line")]
        self.assertCountEqual(self.rows("line samples", "--by", "line"),
                              [(chain[0][2], chains.count(chain)) for chain in set(chains)])
        self.assertRegex(self.text("--by", "line"), "nested.c:8 +inner, inlined at nested.c:14 in "
                                                    "middle, inlined at nested.c:20 in outer\n")
        self.assertIn("app;outer;middle;inner ", self.text("-ffolded", "--inline"))


class Search(BinaryCase):
    def setUp(self) -> None:
        super().setUp()
        self.binary = self.build("built/app")
        self.recorded = self.image(self.binary, "/opt/bin/app")
        self.record_nameless(self.recorded, self.addresses(self.binary, "outer"))

    def places(self) -> list[tuple[str, str]]:
        tree = f".build-id/{self.recorded.build_id[:2]}/{self.recorded.build_id[2:]}.debug"
        return [("--debug-dir", tree), ("--debug-dir", "any/depth/any-name"),
                ("--sysroot", "opt/bin/app"), ("--sysroot", f"usr/lib/debug/{tree}"),
                ("--sysroot", "opt/bin/.debug/app.debug"),
                ("--sysroot", "usr/lib/debug/opt/bin/app.debug")]

    def test_each_place_takes_this_build_and_no_other(self) -> None:
        other = self.build("other", "-Wl,--build-id=0x12345678")
        for index, (option, place) in enumerate(self.places()):
            for binary, symbol in (other, "[unknown]"), (self.binary, "outer"):
                with self.subTest(place=place, symbol=symbol):
                    self.call("objcopy", "--only-keep-debug", binary,
                              self.write(f"{index}/{place}", ""))
                    self.assertEqual(self.rows("symbol", option, index), [(symbol,)])

    def test_debug_link(self) -> None:
        debug = self.write("root/opt/bin/symbols.dbg", "")
        self.call("objcopy", "--only-keep-debug", self.binary, debug)
        self.call("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", self.binary,
                  debug.parent / "app")
        self.assertEqual(self.rows("symbol", "--sysroot", "root"), [("outer",)])

    def test_an_absolute_link_stays_in_the_sysroot(self) -> None:
        (self.scratch / "root/opt/bin").mkdir(parents=True)
        (self.scratch / "root/opt/bin/app").symlink_to(self.binary)
        self.assertEqual(self.rows("symbol", "--sysroot", "root"), [("[unknown]",)])
        self.write(f"root{self.binary}", self.binary.read_bytes())
        self.assertEqual(self.rows("symbol", "--sysroot", "root"), [("outer",)])

    def test_junk_is_passed_over(self) -> None:
        self.write("built/a-cut-short", self.binary.read_bytes()[:2000])
        os.mkfifo(self.scratch / "built/a-fifo")
        os.symlink(".", self.scratch / "built/a-loop")
        self.assertEqual(self.rows("symbol", "--debug-dir", "built"), [("outer",)])

    def test_gap_is_explained(self) -> None:
        note = f"/opt/bin/app lacks symbols.*{self.recorded.build_id}"
        self.assertRegex(self.text(), note)
        self.assertRegex(self.report()["notes"][0], note)
        self.assertRegex(self.errors("--callers", "outer", status=1), note)
        self.assertEqual(self.report("--debug-dir", "built", "--by", "line")["notes"], [])

    def test_no_build_id_matches_nothing(self) -> None:
        shutil.rmtree(self.scratch / "pmud_data")
        binary = self.build("plain", "-Wl,--build-id=none")
        self.record_nameless(Image(str(binary)), self.addresses(binary, "outer"))
        self.assertEqual(self.rows("symbol", "--debug-dir", "."), [("[unknown]",)])

    def test_progress_on_a_terminal(self) -> None:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        subprocess.run([program("pmureport"), "--debug-dir=built", "--by=line", "-o", os.devnull],
                       cwd=self.scratch, stderr=theirs, check=True)
        os.write(theirs, b"END")
        shown = b""
        while not shown.endswith(b"END"):
            shown += os.read(ours, 4096)
        self.assertIn(b"Reading debug information: app\r\x1b[KEND", shown)


class Annotation(BinaryCase):
    def setUp(self) -> None:
        super().setUp()
        self.source = self.write("src/nested.c", NESTED.read_bytes())
        binary = self.build("app", source=self.source)
        self.samples = len(self.addresses(binary, "outer"))
        self.record_nameless(self.image(binary), self.addresses(binary, "outer"))
        os.utime(self.source, (START, START))

    def test_inlined_code_counts_at_its_call(self) -> None:
        rows = {line: count for line, count in self.rows("line samples", "--annotate", "outer")}
        self.assertEqual(sum(rows.values()), self.samples)
        self.assertLessEqual(set(rows), set(range(18, 23)))
        text = self.text("--annotate", "outer")
        self.assertIn(f"outer in app, {self.source}\n", text)
        self.assertRegex(text, rf"% +{rows[20]} +20 {{10}}middle\(count")

    def test_an_inlined_function(self) -> None:
        samples = sum(count for name, count in self.rows("function samples", "--by", "line")
                      if name == "inner")
        self.assertEqual(self.rows("symbol line samples", "-a", "inner"), [("inner", 8, samples)])

    def test_source_that_moved_or_changed(self) -> None:
        self.source.unlink()
        self.assertIn("not found", self.text("-a", "inner"))
        moved = self.write("checkout/nested.c", NESTED.read_bytes().replace(b"\n", b"\r\n"))
        os.utime(moved, (START + 9, START + 9))
        self.assertRegex(self.text("-a", "inner", "--source-dir", "checkout"),
                         r"newer than the recording(.|\n)* 8 .*innermost line. \*/\n")

    def test_a_link_to_source_stays_in_its_sysroot(self) -> None:
        self.write("root/kept/nested.c", NESTED.read_bytes().replace(b"innermost", b"target's"))
        link = self.scratch / "root" / self.source.relative_to("/")
        link.parent.mkdir(parents=True)
        link.symlink_to("/kept/nested.c")
        self.assertIn("target's line", self.text("-a", "inner", "--sysroot", "root"))


if __name__ == "__main__":
    main()

"""The names in recordings of real programs."""
import platform
import random
import signal
import unittest
from collections import Counter
from pathlib import Path

from listing import NamesCase
from profiling import ProfilerCase, needs_perf_events
from support import BUILD, SOURCE, main

USER_CLOCK = "CPU_CLOCK:250000:0:0:1"
needs_x86 = unittest.skipUnless(platform.machine() == "x86_64", "its code is for x86-64")
GENERATOR = BUILD / "tests" / "names" / "generator"
SPIN = """
#include <stdlib.h>
#include <time.h>
#define SPIN(n) while (clock() < n * CLOCKS_PER_SEC / 10) for (volatile int i = 0; i < 99999; i++)
__attribute__((noinline)) static void first(void) { SPIN(1); }
__attribute__((noinline)) static void second(void) { SPIN(4); }
int main(void) { first(); second(); return 0; }
"""
# Some CPUs never take an interrupt in a stub, but all take a page fault there.
FAULT_IN_STUB = """
#include <sys/mman.h>
#include <unistd.h>
extern char _init[];
__attribute__((aligned(65536))) int main(void)
{
    const long size = getpagesize(), page = (long)_init & -size;
    for (int i = 0; i < 1000; i++)
        madvise((void *)page, size, MADV_DONTNEED), getpid();
    return 0;
}
"""
ALLOCATE = """
#include <stdlib.h>
__attribute__((noinline)) void cycle(void) { void *volatile block = malloc(24); free(block); }
int main(void) { for (int i = 0; i < 20000000; i++) cycle(); return 0; }
"""


@needs_perf_events
class Programs(ProfilerCase, NamesCase):
    def record_alone(self, binary: Path) -> None:
        """The names must be in the store, so the report gets no file."""
        self.record(binary, event=USER_CLOCK)
        for path in binary, self.scratch / "app":
            path.unlink(missing_ok=True)

    def test_debugdata(self) -> None:
        self.record_alone(self.with_debugdata(self.compile(source=SPIN), "first", "second"))
        self.assertEqual([name for name, _ in self.samples().most_common(2)], ["second", "first"])

    def test_stripped_go(self) -> None:
        self.record_alone(self.go_build("-ldflags=-s -w"))
        self.assert_mostly("main.churn")

    def test_lines_of_an_ordinary_go_build(self) -> None:
        self.record(self.go_build(), event=USER_CLOCK)
        row = self.report("--by", "line")["rows"][0]
        self.assertEqual(Path(row["file"]).name, "app.go")
        self.assertIn(row["line"], (8, 9))

    def test_stripped_functions_have_rows_until_a_debug_file_names_them(self) -> None:
        binary = self.compile("-Wl,--build-id", source=SPIN)
        starts = {words[-1]: words[0].lstrip("0") for words
                  in map(str.split, self.call("nm", binary).stdout.splitlines())}
        self.call("objcopy", "--only-keep-debug", binary, self.write("debug/symbols", ""))
        self.record_alone(self.stripped(binary))
        self.assertEqual([name for name, _ in self.samples().most_common(2)],
                         [f"stripped+0x{starts[name]}" for name in ("second", "first")])
        rows = self.report("--debug-dir", self.scratch / "debug")["rows"]
        self.assertEqual([row["symbol"] for row in rows[:2]], ["second", "first"])

    def test_a_program_that_runs_again_after_its_file_was_closed(self) -> None:
        source = SPIN.replace("main(void) {", "main(int argc, char **v) { if (argc > 1) return 0;")
        binary = self.stripped(self.compile(source=source))
        self.record("sh", "-c", '"$0" briefly; sleep 4; "$0"', binary, event=USER_CLOCK)
        binary.unlink()
        self.assertRegex(self.samples().most_common(1)[0][0], r"^stripped\+0x")

    def test_a_stripped_program_that_is_overwritten_when_it_ends(self) -> None:
        binary = self.stripped(self.compile(source=SPIN.replace("SPIN(4)", "SPIN(7)")))
        self.record("sh", "-c", '"$0"; echo > "$0"', binary, event=USER_CLOCK)
        self.assertRegex(self.samples().most_common(1)[0][0], r"^stripped\+0x")

    def test_a_stub(self) -> None:
        self.record(self.compile(source=FAULT_IN_STUB), event="PAGE_FAULTS:1:0:0:1")
        (self.scratch / "app").unlink()
        self.assert_mostly("getpid@plt")

    def test_other_names_of_the_c_librarys_functions(self) -> None:
        self.record("-g", self.compile(source=ALLOCATE), event=USER_CLOCK)
        for name in "free", "__libc_free", "malloc":
            rows = self.report("--callers", name)["rows"]
            self.assertEqual((rows[0]["role"], rows[0]["symbol"]), ("caller", "cycle"), name)

    def test_nearly_every_sample_of_the_systems_tools_has_a_function(self) -> None:
        chance = random.Random(1)
        lines = "\n".join(f"{chance.random():.5f} {n % 977}" for n in range(400000))
        text, other = str(self.write("a", lines)), str(self.write("b", lines.replace("77", "7")))
        for command in [
            ["xz", "-2", "-T1", "-k", text],
            ["sqlite3", ":memory:", "create table t as with recursive n(i) as (select 1 union all "
             "select i + 1 from n limit 400000) select i, hex(randomblob(8)) x from n; "
             "create index i on t(x); select count(distinct substr(x, 3)) from t"],
            ["sh", "-c", 'git diff --no-index --stat "$0" "$1"; :',
             text, other],
        ]:
            name = "git" if command[0] == "sh" else command[0]
            with self.subTest(name):
                self.need(name)
                self.record(*command, event=USER_CLOCK)
                totals = self.samples()
                print(f"{name}: {totals['[unknown]']} of {totals.total()} samples lack a function")
                self.assertGreater(totals.total(), 200)
                self.assertLess(totals["[unknown]"], totals.total() / 100)


@needs_perf_events
class LateMaps(ProfilerCase, NamesCase):
    def generate(self, *steps: str) -> Counter[str]:
        Path(self.record(GENERATOR, *steps).stdout.strip()).unlink()
        return self.samples()

    @needs_x86
    def test_a_map_that_comes_last_names_every_batch(self) -> None:
        totals = self.generate("1", "loop")
        self.assertGreater(totals["loop"], 0.9 * totals.total())
        self.assertNotIn("[anon]", self.samples("image"))

    @needs_x86
    def test_code_that_was_replaced_does_not_get_its_successors_name(self) -> None:
        totals = self.generate("1", "2", "second")
        self.assertGreater(totals["second"], 0.1 * totals.total())
        self.assertLess(totals["second"], 0.52 * totals.total())

    @needs_x86
    def test_an_address_with_two_names_gets_neither(self) -> None:
        totals = self.generate("1", "one", "other")
        self.assert_mostly("[unknown]")
        self.assertEqual(totals["one"] + totals["other"], 0, totals)

    @needs_x86
    def test_samples_that_wait_do_not_get_the_name_of_later_code(self) -> None:
        daemon = self.start_recording(GENERATOR, "old", "-", "1", "new", "-", "2")
        self.addCleanup(Path(self.step_while_stopped(daemon)[0]).unlink)
        daemon.send_signal(signal.SIGCONT)
        self.finish(daemon)
        totals = self.samples()
        self.assertTrue(0.25 < totals["new"] / totals.total() < 0.55, totals)

    @needs_x86
    def test_memory_that_is_mapped_anew_just_before_the_end(self) -> None:
        totals = self.generate("1", "3", "third")
        # Its own 50 ms, and the 100 ms that samples may wait to be taken, are 6%.
        self.assertLess(totals["third"], 0.1 * totals.total())

    def test_java(self) -> None:
        self.need("javac", "java")
        self.call("javac", "-d", self.scratch, SOURCE / "tests" / "names" / "Busy.java")
        done = self.record("java", "-XX:+UnlockDiagnosticVMOptions", "-XX:+DumpPerfMapAtExit",
                           "-cp", self.scratch, "Busy", event=USER_CLOCK)
        Path(f"/tmp/perf-{done.stdout.split()[0]}.map").unlink()
        totals = self.samples()
        print(f"java: {totals['[unknown]']} of {totals.total()} samples lack a function")
        self.assertIn("Busy.", totals.most_common(1)[0][0])
        self.assertLess(totals["[unknown]"], totals.total() / 10)


if __name__ == "__main__":
    main()

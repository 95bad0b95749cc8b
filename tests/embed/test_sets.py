"""pmudb-gen --set and -M."""
import re
from pathlib import Path

from embedding import EVENTS, HERE, LANGUAGES, WARNINGS
from support import SOURCE, Case, main, needs

CLASH = "hot=PM_0INST_FETCH,PM_DFU_BACK2BACK"


@needs("cc", "c++")
class Sets(Case):
    def generate(self, cpu: str, *args: str, status: int = 0) -> str:
        return self.tool("pmudb-gen", "--format=header", "-c", cpu, *args, "-o",
                         self.scratch / "sets.h", EVENTS, status=status).stderr

    def macros(self, cpu: str, *args: str) -> dict[str, str]:
        """Generate a header, see that each of its macros compiles, and return them."""
        self.generate(cpu, *args)
        header = (self.scratch / "sets.h").read_text()
        pairs = re.findall(r"^#define PMUDB_SET_(\w+) (.*)", header, re.M)
        self.assertEqual(len(pairs), len(dict(pairs)), "a macro is defined twice")
        uses = "".join(
            ("const char *" if '"' in value else "unsigned long long ")
            + f"v{name}{'[]' if value[0] == '{' else ''} = PMUDB_SET_{name};\n"
            for name, value in pairs)
        for compiler in LANGUAGES:
            self.call(*compiler, *WARNINGS, "-fsyntax-only",
                      self.write("use.c", '#include "sets.h"\n' * 2 + uses))
        return dict(pairs)

    def test_mips_with_a_period_and_a_mode(self) -> None:
        found = self.macros("74K", "--set", "hot=CYCLES:10000,DCACHE_MISSES:::0:1")
        for name, value in {
            "PERFCTL0": "0x1fU", "PERFCTL1": "0x308U", "REGISTER_NUMBERS": "{ 0x1U, 0x0U }",
            "REGISTER_VALUES": "{ 0x308U, 0x1fU }", "CYCLES_PRELOAD": f"{2**31 - 10000:#x}U",
            "DCACHE_MISSES_COUNTER": "0x1U", "DCACHE_MISSES_KERNEL": "0x0U",
            "PERF_CONFIGS": "{ 0x0U, 0x98U }", "EVENT_COUNT": "2", "CPU": '"mips/74K"',
        }.items():
            self.assertEqual(found["HOT_" + name], value, name)

    def test_each_cpu_gets_the_registers_that_check_gives(self) -> None:
        for cpu, events in {"power6": "PM_RUN_CYC,PM_BRU_FIN,PM_INST_CMPL",
                            "loongson2": "CPU_CLK_UNHALTED", "sm20": "active_warps",
                            "v66": "COMMITTED_PKT_ANY,COMMITTED_INSTS"}.items():
            found = self.macros(cpu, "--set", f"a={events}")
            registers = self.tool_json("pmudb", "check", "-c", cpu, events)["registers"]
            self.assertEqual(found["A_REGISTER_COUNT"], str(len(registers)))
            for name, value in registers.items():
                macro = "A_" + re.sub(r"\W+", "_", name.upper()).strip("_")
                self.assertEqual(int(found[macro][:-1], 16), int(value, 16), macro)
            self.assertEqual("A_PERF_CONFIGS" in found, cpu == "power6")

    def test_metrics_join_a_set_however_they_are_asked_for(self) -> None:
        for args in (["--set", "hot=CYCLES", "-M", "ipc"], ["-M", "ipc", "--set", "hot=CYCLES"],
                     ["--set=hot=CYCLES,ipc"], ["--set=hot=CYCLES:10000,ipc"],
                     ["--set=cold=CYCLES", "--set=hot=CYCLES", "-Mipc"]):
            found = self.macros("74K", *args)
            self.assertEqual(found["HOT_NAMES"], '{ "CYCLES", "INSTRUCTIONS" }')
            self.assertEqual(found["HOT_METRIC_FORMULAS"], '{ "INSTRUCTIONS / CYCLES" }')
        self.assertEqual(found["COLD_METRIC_COUNT"], "0")
        self.assertEqual(self.macros("74K", "-M", "ipc")["METRICS_EVENT_COUNT"], "2")

    def test_one_event_twice(self) -> None:
        found = self.macros("74K", "--set", "a=CYCLES:::1:0,CYCLES:::0:1")
        self.assertEqual((found["A_CYCLES_USER"], found["A_CYCLES_2_USER"]), ("0x0U", "0x1U"))

    def test_a_set_that_does_not_fit_leaves_no_file(self) -> None:
        reason = self.tool_json("pmudb", "check", "-c", "power6", CLASH[4:], status=1)["reason"]
        self.assertIn(reason, self.generate("power6", "--set=ok=PM_CYC", "--set", CLASH, status=1))
        self.assertIn("DCACHE_MISSES", self.generate("74K", "--set=a=DCACHE_MISES", status=1))
        self.assertIn("ipc", self.generate("74K", "-M", "ipcc", status=1))
        self.generate("24K", "-M", "summary", status=1)
        for args in (["--set=CYCLES,INSTRUCTIONS"], ["--set=a="], ["--set==CYCLES"],
                     ["--set=a=CYCLES", "--set=A=CYCLES"], ["--set=a=CYCLES", "--format=c"],
                     ["--set=a=CYCLES", "-c24K"]):
            self.generate("74K", *args, status=2)
        self.assertEqual(list(self.scratch.iterdir()), [])

    @needs("clang", "ld.lld", "qemu-hexagon")
    def test_a_hexagon_program_links_with_nothing_of_ours(self) -> None:
        self.generate("v66", "--set=hot=COMMITTED_PKT_ANY,COMMITTED_INSTS")
        program = self.write("main.c", """
            #include "sets.h"
            int putchar(int);
            static const unsigned values[] = PMUDB_SET_HOT_REGISTER_VALUES;
            static const unsigned numbers[] = PMUDB_SET_HOT_REGISTER_NUMBERS;
            int main(void) {
                for (int i = 0; i < PMUDB_SET_HOT_REGISTER_COUNT; i++)
                    for (int shift = 28; !numbers[i] && shift >= 0; shift -= 4)
                        putchar("0123456789abcdef"[values[i] >> shift & 15]);
                return 0;
            }""")
        self.link_for_hexagon(program)
        self.assertNotIn("pmudb", self.call("nm", self.scratch / "program").stdout)
        self.assertEqual(self.call("qemu-hexagon", self.scratch / "program").stdout, "00002a03")

    @needs("clang", "ld.lld")
    def test_the_library_without_its_evaluator_needs_no_arithmetic_routine(self) -> None:
        self.tool("pmudb-gen", "-c", "v66", "-o", self.scratch / "tables.c", EVENTS)
        self.link_for_hexagon(self.write("main.c", "int main(void) { return 0; }"),
                              self.scratch / "tables.c", *SOURCE.glob("lib/*.c"))

    def link_for_hexagon(self, *sources: Path) -> None:
        self.call("clang", "--target=hexagon-unknown-linux-musl", "-mv66", "-O2", "-ffreestanding",
                  "-nostdlibinc", "-nostdlib", "-static", "-fuse-ld=lld", f"-I{SOURCE}/lib/include",
                  *sources, HERE / "portable/hexagon_runtime.c", "-o", self.scratch / "program")


if __name__ == "__main__":
    main()

"""pmudb eval, and each kind of file that it reads."""
import json
import os
from typing import Any

from support import SHARED, Case, main, needs_shared

PERF_STAT = """
 Performance counter stats for './app':

{cycles:>18}      r0{mode}                       #    0.784 GHz          (49.98%)
{instructions:>18}      r1{mode}                                           ( +-  0.12% )
   <not supported>      r98{mode}
              1000      r97{mode}

       2{point}500000000 seconds time elapsed
"""
SIMULATOR = """PMU Statistics collection began at pcycle 0 and stopped at pcycle 900
The rev_id used in the simulation is 0x00008466 (-mv66g_1024)

All counters:
QDSP6_clk_cnt                                   :             900
0x03:COMMITTED_PKT_ANY:300
0x12:ICACHE_DEMAND_MISS:0
0x2a:COMMITTED_INSTS:{instructions}
0x3fe:NOT_ONE_OF_OURS:7

Command line used to invoke simulator:
hexagon-sim -mv66g_1024 {options} app
"""
NEW_LINE = ("ggml-hex: HTP0:0 profile-op {}|cycles 9 x b -> c|4096:1|f32|4:16|-|"
            "usec 10 cycles {} start 5 mhz 1400.0 pmu [{},0,0,0,0,0,0,0]\n")
OLD_LINE = ("0.01.002 D ggml-hex: HTP0 profile-op {}: a -> c : 4096:1 : f32 : 4:16 : "
            "op-usec 10 op-cycles {} pmu [{},0,0,0,0,0,0,0]\n")


class Eval(Case):
    def rows(self, *args: object) -> Any:
        return self.tool_json("pmudb", "eval", *args)

    def value(self, cpu: str, metric: str, *args: object) -> Any:
        (row,) = self.rows("-c", cpu, "-M", metric, *args)
        return row["reason"] if row["value"] is None else row["value"]

    def by_region(self, cpu: str, metric: str, *args: object) -> dict[str, Any]:
        return {row["region"]: row["value"] for row in self.rows("-c", cpu, "-M", metric, *args)}

    def test_operands(self) -> None:
        self.assertEqual(self.value("74K", "ipc", "cycles=4e3", "r1=0x3e8"), 0.25)
        self.assertEqual(self.value("v79", "cycles_per_packet", "#Cycles=9", "0x3=3"), 3)
        self.assertEqual(self.value("power6", "PAPI_TOT_INS", "PM_INST_CMPL_GRP1=7"), 7)
        self.assertEqual(self.value("74K", "ipc", "CYCLES=0", "INSTRUCTIONS=1"), "division by zero")
        self.assertEqual(self.value("74K", "ipc", "CYCLES=1"), "no count of INSTRUCTIONS")
        names = [row["name"] for row in self.rows("-c", "74K", "CYCLES=2", "INSTRUCTIONS=1")]
        self.assertIn("cpi", names)
        self.assertNotIn("l1d_miss_rate", names)
        for operands, status in [("CYCLES=1,000", 2), ("CYCLES=-1", 2), ("CYCLES=", 2),
                                 ("CYCLS=1", 1), ("CYCLES=nan", 2), ("CYCLES=1 r0=2", 2),
                                 ("no-such-file", 2)]:
            self.tool("pmudb", "eval", "-c", "74K", *operands.split(), status=status)

    def test_perf_stat_in_any_locale(self) -> None:
        for marks in ",.", ".,", ".", "\u202f,", " ,", "\u2019.":
            group, point = marks[:-1], marks[-1]
            for mode in "", ":u":
                path = self.write("out", PERF_STAT.format(
                    cycles=f"4{group}000{group}000", mode=mode,
                    instructions=f"1{group}000", point=point).replace("\n", "\r\n"))
                self.assertEqual(self.value("74K", "cpi", path), 4000)
                self.assertEqual(self.value("74K", "l1d_miss_rate", path),
                                 "DCACHE_MISSES was not counted")

    def test_perf_stat_with_separators(self) -> None:
        for separator in ",;|\t":
            path = self.write("out", "# started on Monday\n\n4000,,r0,99,100.00,,\n"
                              "1000,,cpu/config=0x1,config1=0x0/,99,100.00,,\n".replace(
                                  ",", separator).replace(f"1{separator}config1", "1,config1"))
            self.assertEqual(self.value("74K", "cpi", path), 4)
        for clock in "1500.50,msec,task-clock,9,100.00,,", "1500,50,msec,task-clock,9,100,00,,":
            path = self.write("out", f"{clock}\n500000000,ns,duration_time,9,100.00,,\n")
            self.assertAlmostEqual(self.value("generic", "cpus_used", path), 3.001)

    def test_perf_stat_in_other_forms(self) -> None:
        rows = [{"counter-value": f"{count}.000000", "unit": "", "event": name}
                for count, name in ((4000, "r0"), (1000, "r1"))]
        for content in ("\n".join(map(json.dumps, rows)), '"4,000","","r0"\n1000, , r1, 9\n',
                        "took 7 cycles\n Performance counter stats for 'x':\n4000 r0\n1000 r1\n"):
            self.assertEqual(self.value("74K", "cpi", self.write("out", content)), 4)

    def test_a_count_that_is_no_number_is_named(self) -> None:
        for line in ("1.2E+06,,r0,99,100.00,,", "N/A;;r0;99;100,00;;", "-5,,r0,99,100.00,,",
                     "#N/A,,r0,99,100.00,,", '{"counter-value": "N/A", "unit": "", "event": "r0"}'):
            path = self.write("out", f"1000,,r1,99,100.00,,\n{line}\n")
            self.assertIn(f"{path}:2: the count of r0 is left out",
                          self.tool("pmudb", "eval", "-c", "74K", "-M", "cpi", path).stderr)
            self.assertEqual(self.value("74K", "cpi", path), "CYCLES has no number in its file")

    def test_intervals_and_cpus_are_regions(self) -> None:
        path = self.write("out", "  1.000100,8,,r0,1,100.00,,\n  1.000100,4,,r1,1,100.00,,\n"
                                 "  2.000200,9,,r0,1,100.00,,\n  2.000200,3,,r1,1,100.00,,\n")
        self.assertEqual(self.by_region("74K", "cpi", path), {"1.000100": 2, "2.000200": 3})
        path = self.write("out", "CPU0   8,000   r0\nCPU1   9,000   r0\nCPU0   4,000   r1\n"
                                 "CPU1   3,000   r1\n\n  1.001 seconds time elapsed\n")
        self.assertEqual(self.by_region("74K", "cpi", path), {"CPU0": 2, "CPU1": 3})

    def test_a_files_code_is_no_raw_config(self) -> None:
        path = self.write("out", "5,,r418,1,100.00,,\n10,,r97,1,100.00,,\n")
        self.assertEqual(self.value("74K", "l1d_miss_rate", path), "no count of DCACHE_MISSES")

    def test_modes_are_never_mixed(self) -> None:
        path = self.write("out", "8,,r0,1,100.00,,\n4,,r1:u,1,100.00,,\n")
        self.assertEqual(self.value("74K", "cpi", path), "no count of INSTRUCTIONS")

    def test_a_metric_comes_from_the_run_that_has_all_its_events(self) -> None:
        one = self.write("one", "100,,r0,1,100.00,,\n50,,r1,1,100.00,,\n")
        other = self.write("other", "900,,r0,1,100.00,,\n5,,r98,1,100.00,,\n")
        rows = self.rows("-c", "74K", "-M", "cpi,l1d_mpki", other, one)
        self.assertEqual([(row["value"], "merged" in row) for row in rows],
                         [(2, False), (100, True)])
        self.assertEqual(self.value("74K", "cpi", one, "CYCLES=150"), 3)

    def test_what_plan_asks_of_perf_gives_the_metrics_back(self) -> None:
        for cpu in "34K", "74K", "power6":
            plan = self.tool_json("pmudb", "plan", "-c", cpu, "-M", "*")
            names = sorted({event["spec"] for run in plan["runs"] for event in run["events"]})
            counts = {name: 1000 + 37 * i * i for i, name in enumerate(names)}
            files = [self.write(f"run{i}", "".join(
                f"{counts[event['spec']]},,r{event['perf_config'][2:]},1,100.00,,\n"
                for event in run["events"])) for i, run in enumerate(plan["runs"])]
            operands = [f"{name}={count}" for name, count in counts.items()]
            read, given = self.rows("-c", cpu, *files), self.rows("-c", cpu, *operands)
            self.assertTrue(any(row["value"] for row in read), cpu)
            self.assertEqual([row["value"] for row in read], [row["value"] for row in given])

    def test_pmucounts_json(self) -> None:
        rows = [{"name": "TASK_CLOCK", "count": 3e9, "mode": "all", "run": 0},
                {"name": "CYCLES", "count": None, "mode": "all", "run": 1},
                {"name": "INSTRUCTIONS", "count": 5, "mode": "all", "run": 1},
                {"name": "duration_time", "count": 2e9}, {"metric": "ipc", "value": None}]
        path = self.write("counts.json", json.dumps(rows, indent=1))
        self.assertEqual(self.value("generic", "cpus_used", path), 1.5)
        self.assertEqual(self.value("generic", "ipc", path), "CYCLES was not counted")
        self.write("counts.json", path.read_text()[:-30])
        self.assertRegex(self.tool("pmudb", "eval", path, status=2).stderr, r"counts.json:\d+: ")

    def test_the_simulators_zeros_count_only_with_timing(self) -> None:
        for options, instructions, misses in ("", 0, None), ("--timing", 600, 0):
            path = self.write("stats", SIMULATOR.format(options=options, instructions=instructions))
            values = {row["name"]: row["value"] for row in self.rows(path)}
            self.assertEqual((values["cycles_per_packet"], values["icache_misses_per_packet"]),
                             (3, misses))
        self.assertIn("hexagon/v66", self.tool("pmudb", "eval", "-c", "v79", path, status=2).stderr)

    @needs_shared
    def test_a_real_statistics_file(self) -> None:
        path = SHARED / "samples/hexagon-sim-v66-pmu_stats.txt"
        self.assertEqual(self.value("v66", "cycles_per_packet", path), 5390 / 2445)
        self.assertIn("not modelled", self.value("v66", "ipc", path))

    def test_llama_cpp_by_operation(self) -> None:
        for line in NEW_LINE, OLD_LINE:
            path = self.write("log", "loading\n" + "".join(line.format(*row) for row in [
                ("MUL_MAT", 100, 10), ("RMS_NORM+MUL", 8, 4), ("MUL_MAT", 500, 90),
                ("OPBATCH", 9, 9)]))
            self.assertEqual(self.by_region("v79", "cycles_per_packet", path),
                             {"MUL_MAT": 6, "RMS_NORM+MUL": 2})
        self.assertIn("default", self.tool("pmudb", "eval", "-c", "v79", path).stderr)
        self.assertIn("-c v79", self.tool("pmudb", "eval", "-c", "74K", path, status=2).stderr)
        self.write("log", NEW_LINE.format("ADD", 1, 1)[:-9])
        self.assertIn("log:1: ", self.tool("pmudb", "eval", "-c", "v79", path, status=2).stderr)

    def test_llama_cpps_events_can_be_named(self) -> None:
        codes = self.tool_json("pmudb", "check", "-c", "v79", "HVX_ACTIVE")["ggml_hexagon_profile"]
        line = NEW_LINE.format("ADD", 200, 50)
        plain = self.write("plain", line)
        named = self.write("named", f"ggml-hex: Profiling mode 2 : pmu-evt [ {codes} ]\n{line}")
        self.assertEqual(self.value("v79", "hvx_active_share", named), 25)
        self.assertEqual(
            self.value("v79", "hvx_active_share", f"GGML_HEXAGON_PROFILE={codes}", plain), 25)
        done = self.tool("pmudb", "eval", "-c", "v79", "-M", "hvx_active_share", "-", input=line,
                         env=os.environ | {"GGML_HEXAGON_PROFILE": codes})
        self.assertRegex(done.stdout, r"ADD +hvx_active_share +25 ")

    def test_a_file_without_counts(self) -> None:
        for content in "", "hello\n", "[]", "1,2,3\n":
            self.assertIn("has no counts",
                          self.tool("pmudb", "eval", self.write("x", content), status=1).stderr)


if __name__ == "__main__":
    main()

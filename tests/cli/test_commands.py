"""The commands of pmudb, on the built-in tables."""
import os
from typing import Any

from support import Case, SOURCE, main, program


class Commands(Case):
    def check(self, cpu: str, *args: str, status: int = 0) -> Any:
        return self.tool_json("pmudb", "check", "-c", cpu, *args, status=status)

    def counters(self, cpu: str, *args: str) -> dict[str, list[int]]:
        return {event["name"]: event["counters"] for event in self.check(cpu, *args)["events"]}

    def registers(self, cpu: str, *args: str) -> dict[str, int]:
        return {name: int(value, 16) for name, value in self.check(cpu, *args)["registers"].items()}

    def names(self, command: str, cpu: str, *args: str) -> list[str]:
        return [event["name"] for event in self.tool_json("pmudb", command, "-c", cpu, *args)]

    def test_loaded_and_built_in_tables_agree(self) -> None:
        cpus = self.tool_json("pmudb", "cpus")
        self.assertGreaterEqual(len(cpus), 27)
        questions: list[tuple[str, ...]] = [("cpus", "--json"), ("matrix", "*")]
        for cpu in cpus:
            questions += [("list", "--json", "-c", cpu["cpu"]),
                          ("plan", "--all", "-c", cpu["cpu"]),
                          ("check", cpu["default"], "-c", cpu["cpu"].split("/")[1].lower())]
        for question in questions:
            loaded = self.tool("pmudb", *question, "--events-dir", SOURCE / "events")
            self.assertEqual((loaded.stdout, loaded.stderr),
                             (self.tool("pmudb", *question).stdout, ""))

    def test_every_event_has_a_description(self) -> None:
        for cpu in self.tool_json("pmudb", "cpus"):
            for event in self.tool_json("pmudb", "list", "-c", cpu["cpu"]):
                self.assertIn(" ", event["description"], event["name"])

    def test_our_files_are_clean(self) -> None:
        self.assertEqual(self.tool_json("pmudb", "lint", "--werror", SOURCE / "events"), [])

    def test_searching(self) -> None:
        self.assertEqual(self.names("list", "34K", "dtlb-m"), ["DTLB_MISSES"])
        self.assertEqual(self.names("list", "34K", "?tlb_misses"), ["ITLB_MISSES", "DTLB_MISSES"])
        self.assertIn("PM_RUN_CYC", self.names("list", "power6", "run latch"))
        self.assertEqual(len(self.names("list", "power6", "*_GRP7")), 4)
        self.assertEqual(self.names("list", "74K", "CLOGGED_"),
                         ["IFU_IDU_CLOGED_DOWNSTREAM_CYCLES"])
        self.assertEqual(self.tool_json("pmudb", "list", "-c", "34K", "zzz", status=1), [])

    def test_misspellings_get_suggestions(self) -> None:
        for command in ("check", "show", "plan", "list"):
            done = self.tool("pmudb", command, "-c", "34K", "DCACHE_MISES", status=1)
            self.assertIn("did you mean DCACHE_MISSES", done.stderr)
        for place in ((), ("--events-dir", SOURCE / "events")):
            self.assertIn("did you mean ppc64/power6",
                          self.tool("pmudb", "list", "-c", "power7", *place, status=1).stderr)
        self.assertIn("did you mean check", self.tool("pmudb", "chek", status=2).stderr)

    def test_a_flexible_event_makes_room(self) -> None:
        for specs in ("CYCLES,ITLB_ACCESSES", "ITLB_ACCESSES CYCLES"):
            self.assertEqual(self.counters("34K", specs), {"CYCLES": [1], "ITLB_ACCESSES": [0]})
        refusal = self.check("34K", "CYCLES", "ITLB_ACCESSES", "DTLB_ACCESSES", status=1)
        self.assertEqual(refusal["conflict"], ["ITLB_ACCESSES", "DTLB_ACCESSES"])

    def test_one_name_with_two_codes(self) -> None:
        for other, code in (("BRANCHES_EXECED", "0x1"), ("DCACHE_MISS", "0xf")):
            self.assertEqual(self.check("5K", other, "INSNS_EXECED")["events"][1]["code"], code)
        self.assertEqual(self.names("show", "5K", "INSNS_EXECED"), ["INSNS_EXECED"] * 2)

    def test_mips_through_perf(self) -> None:
        self.assertEqual(self.check("34K", "DTLB_MISSES")["events"][0]["perf_config"], "0x86")
        run = self.check("24K", "CYCLES", "ICACHE_MISSES:::0")
        self.assertEqual((run["open_order"], run["perf"]), ([1, 0], "{r89:u,r0}"))
        self.assertIsNone(self.check("r10000", "CYCLES")["events"][0]["perf_config"])
        self.tool("pmudb", "check", "-c", "r10000", "CYCLES", "--perf", status=1)

    def test_a_sampled_event_serves_a_metric_too(self) -> None:
        run = self.check("24K", "CYCLES:10000", "-M", "ipc")
        self.assertEqual([event["spec"] for event in run["events"]],
                         ["CYCLES:10000", "INSTRUCTIONS"])

    def test_a_refused_code_says_why(self) -> None:
        for command, cpu, spec, why in [("check", "74K", "r10000", "too wide"),
                                        ("check", "power6", "r700001", "codes that Linux takes"),
                                        ("check", "v66", "r9999", "no raw config is known"),
                                        ("check", "74K", "0x999:5000", "none has that code"),
                                        ("show", "74K", "r7f", "it can be counted")]:
            self.assertIn(why, self.tool("pmudb", command, "-c", cpu, spec, status=1).stderr)

    def test_power6_opens_a_filtered_event_first(self) -> None:
        run = self.check("power6", "PM_RUN_INST_CMPL", "PM_FLUSH:::0")
        self.assertEqual(run["perf"], "{r100010:u,r500009}")

    def test_mips_control_words(self) -> None:
        self.assertEqual(self.registers("74K", "DCACHE_MISSES:1000:0:0"), {"PerfCtl1": 0x318})
        self.assertEqual(self.registers("74K", "INSTRUCTIONS:::1:0"), {"PerfCtl0": 0x27})
        self.assertEqual(self.check("74K", "CYCLES:1000")["events"][0]["preload"], "0x7ffffc18")

    def test_each_rule_is_named(self) -> None:
        cases = [
            ("v66", "HVX_L2_STORE_ACCESS_UARCH", "simulator"),
            ("v66", "HVX_PKT:1000", "sampling"),
            ("v66", "HVX_PKT:::0", "filter"),
            ("74K", "CYCLES:0x80000000", "period"),
            ("loongson2", "CPU_CLK_UNHALTED:::0 DCACHE_MISSES", "modes"),
            ("power6", "PM_CYC:::0 PM_INST_CMPL", "modes"),
            ("power6", "PM_RUN_INST_CMPL:10000", "sampling"),
            ("power6", "PM_RUN_INST_CMPL:::0", "filter"),
            ("power6", "PM_1PLUS_PPC_CMPL PM_1PLUS_PPC_DISP", "pmc"),
            ("power6", "PM_CYC PM_CYC PM_CYC PM_CYC PM_CYC", "count"),
            ("power6", "PM_0INST_FETCH PM_LD_REF_L1", "bus"),
            ("power6", "PM_L2SA_LD_REQ_DATA PM_L2SB_LD_HIT", "nest"),
            ("power6", "PM_BRU_FIN PM_LD_REQ_L2", "byte3"),
            ("sm20", "active_warps threads_launched", "counters"),
        ]
        for cpu, specs, rule in cases:
            refusal = self.check(cpu, specs, status=1)
            self.assertEqual(refusal["rule"], rule)
            self.assertEqual(refusal["conflict"], [spec.split(":")[0] for spec in specs.split()])
        self.assertIn("Linux", self.check("power6", "PM_BRU_FIN,PM_LD_REQ_L2", status=1)["reason"])

    def test_power6_scope_and_groups(self) -> None:
        self.assertEqual(self.counters("power6", "PM_RUN_CYC PM_INST_CMPL"),
                         {"PM_RUN_CYC": [0], "PM_INST_CMPL": [1]})
        self.assertEqual(self.counters("power6", "--scope=task", "PM_RUN_INST_CMPL:10000"),
                         {"PM_RUN_INST_CMPL": [0]})
        self.assertIn("--scope task", self.tool("pmudb", "check", "-c", "power6",
                                                "PM_RUN_INST_CMPL:10000", status=1).stdout)
        self.assertEqual(self.registers("power6", "PM_CYC_GRP1 PM_RUN_CYC_GRP1"),
                         {"MMCR0": 0, "MMCR1": 0xa02121e, "MMCRA": 0})
        self.assertEqual(self.registers("power6", "PM_CYC_GRP1 PM_BR_PRED_GRP3"),
                         self.registers("power6", "PM_CYC PM_BR_PRED"))
        self.assertEqual(self.registers("power6", "0x280030,0x30000c,0x400052")["MMCR1"],
                         0x8000000000300c52)

    def test_power6_sets_that_share_an_mmcr1_are_refused(self) -> None:
        for specs in ("PM_THRD_PRIO_0_CYC PM_THRD_PRIO_DIFF_1or2_CYC",
                      "PM_THRD_PRIO_DIFF_0_CYC PM_THRD_PRIO_1_CYC"):
            self.assertEqual(self.check("power6", specs, status=1)["rule"], "ambiguous")
            self.assertEqual(len(self.tool_json("pmudb", "plan", "-c", "power6", specs)["runs"]), 2)
        self.check("power6", "PM_THRD_PRIO_0_CYC PM_THRD_PRIO_1_CYC")
        self.check("power6", "PM_THRD_PRIO_0_CYC PM_THRD_PRIO_DIFF_5or6_CYC", status=1)
        # Both bytes are in use, but no other events would give this MMCR1.
        self.check("power6", "PM_THRD_PRIO_DIFF_0_CYC PM_INST_FROM_DMEM")

    def test_hexagon_worked_examples(self) -> None:
        cases = [
            ("v66", ["0x1,0x2,0x5,0x6"], (0x02000100, 0x06000500, 0)),
            ("v66", ["HVX_PKT", "--chain"], (0x113, 0, 1)),
            ("v66", ["HVX_PKT,COUNTER0_OVERFLOW"], (0x113, 0, 1)),
            ("v79", ["0x3,0x111,0x100,0x105,0x240,0x256,0x7d,0x8c"],
             (0x05001103, 0x8c7d5640, 0xa54)),
            ("v66", ["0x3,0x2a,0x12,0x13,0x100,0x113,0x11d,0x7d"],
             (0x13122a03, 0x7d1d1300, 0x1500)),
        ]
        for cpu, args, values in cases:
            self.assertEqual(self.registers(cpu, *args),
                             dict(zip(("PMUEVTCFG", "PMUEVTCFG1", "PMUCFG"), values)))
        self.check("v66", "0x240", status=1)

    def test_hexagon_chains_and_profile_list(self) -> None:
        run = self.check("v73", "COMMITTED_PKT_ANY", "HVX_PKT", "--chain=HVX_PKT", "--avoid", "0")
        self.assertEqual(run["ggml_hexagon_profile"], "0x0,0x3,0x111,0x2,0x0,0x0,0x0,0x0")
        self.assertEqual(self.names("decode", "v73", run["ggml_hexagon_profile"]),
                         ["COMMITTED_PKT_ANY", "HVX_PKT", "COUNTER2_OVERFLOW"])
        self.assertEqual(self.check("34K", "CYCLES", "--chain", status=1)["rule"], "chain")

    def test_repeated_chain_options_add_up(self) -> None:
        self.assertEqual(self.counters("v79", "HVX_PKT,COMMITTED_PKT_ANY", "--chain=HVX_PKT",
                                       "--chain=COMMITTED_PKT_ANY"),
                         {"HVX_PKT": [0, 1], "COMMITTED_PKT_ANY": [2, 3]})

    def test_a_cpu_is_named_or_detected_but_not_both(self) -> None:
        self.tool("pmudb", "cpus", "-c", "34K", "--cpuinfo", os.devnull, status=2)

    def test_a_simulator_code_that_overflows_gets_no_registers(self) -> None:
        self.assertEqual(self.registers("v66", "--simulator", "HVX_PKT")["PMUCFG"], 1)
        self.assertEqual(self.registers("v66", "--simulator", "HVX_PKT", "0x3e8"), {})

    def test_nvidia_worked_examples(self) -> None:
        self.assertEqual(self.registers("sm11", "branch"), {"CONTROL0": 0x02aaaa40})
        self.assertEqual(self.registers("sm20", "--avoid=0,1", "inst_executed"),
                         {"SIGSEL2": 0x2d, "SRCSEL2": 0x1202, "OP2": 0xaaaa0,
                          "SIGSEL3": 0x2d, "SRCSEL3": 0x1313, "OP3": 0xaaaa0})
        self.assertEqual(self.registers("sm30", "--avoid=4", "active_warps"),
                         {"B_SIGSEL1": 0x02, "SRCSEL5": 0x3358b525, "FUNC5": 0x3f2})
        self.assertEqual(self.counters("sm20", "active_warps branch")["branch"], [6, 7])

    def test_plans(self) -> None:
        plan = self.tool_json("pmudb", "plan", "-c", "power6", "--all")
        self.assertEqual((len(plan["runs"]), plan["lower_bound"], plan["proven_shortest"]),
                         (138, 138, True))
        self.assertFalse([run for run in plan["runs"] if "notes" in run])
        self.assertCountEqual([event["name"] for run in plan["runs"] for event in run["events"]],
                              self.names("list", "power6"))

        plan = self.tool_json("pmudb", "plan", "-c", "74K", "--always", "CYCLES", "--reserve", "1",
                              "dcache_*:::0", "DCACHE_MISSES:::0", "CYCLES")
        self.assertEqual(len(plan["runs"]), 3)
        for run in plan["runs"]:
            self.assertEqual(run["events"][0]["name"], "CYCLES")
            self.assertEqual(run, self.check("74K", *(event["spec"] for event in run["events"])))
        self.assertEqual(sum(len(run["events"]) - 1 for run in plan["runs"]), 5)

        refusal = self.tool_json("pmudb", "plan", "-c", "20K", "--always=CYCLES", "--all", status=1)
        self.assertEqual(len(refusal["conflict"]), 2)
        self.assertIn("347 events", self.tool("pmudb", "plan", "-c", "v66", "--all").stdout)

    def test_decoding(self) -> None:
        self.assertEqual(self.names("decode", "34K", "0x406", "{r86,r0}"),
                         ["DTLB_MISSES", "DTLB_MISSES", "CYCLES"])
        self.assertEqual(self.names("decode", "r10000", "1"),
                         ["INSTRUCTIONS_ISSUED", "INSTRUCTIONS_GRADUATED"])
        self.assertEqual(self.names("decode", "74K", "perfctl3=0x10031f"), ["DCACHE_MISSES"])
        self.assertEqual(self.names("decode", "power6", "0x600005", "0x1410a2", "0x13"),
                         ["PM_RUN_CYC", "PM_BR_PRED_CR", "PM_CYC_GRP1"])
        self.assertEqual(len(self.names("decode", "power6", "MMCR1=0x0090000f40404040")), 4)
        for operand, status in (("0x3ff", 1), ("PerfCtl0=0xfef", 1), ("MMCR1=1", 1), ("6f", 2)):
            self.tool("pmudb", "decode", "-c", "34K", operand, status=status)
        self.assertIn("can mean",
                      self.tool("pmudb", "check", "-c", "r10000", "0x1", status=1).stderr)

    def test_decoding_takes_what_check_prints(self) -> None:
        group = self.check("34K", "DTLB_MISSES:::0:1", "CYCLES:::1:0")["perf"]
        self.assertEqual(self.names("decode", "34K", group), ["DTLB_MISSES", "CYCLES"])
        codes = self.check("v79", "HVX_PKT")["ggml_hexagon_profile"]
        self.assertEqual(self.names("decode", "v79", f"GGML_HEXAGON_PROFILE={codes}"), ["HVX_PKT"])

    def test_a_files_code_is_not_decoded_as_a_raw_config(self) -> None:
        for cpu, code in (("34K", "406"), ("power6", "13"), ("generic", "0")):
            self.assertEqual(len(self.names("decode", cpu, "0x" + code)), 1)
            self.assertEqual(self.tool_json("pmudb", "decode", "-c", cpu, "r" + code, status=1), [])

    def test_llama_cpps_mode_is_no_event(self) -> None:
        done = self.tool("pmudb", "decode", "-c", "v79", "GGML_HEXAGON_PROFILE=2", status=1)
        self.assertEqual(done.stdout, "")
        self.assertIn("mode 2 counts 0x3,0x111", done.stderr)

    def test_an_or_of_masks_never_drops_a_counter_mask(self) -> None:
        self.write("i386/demo/events", "event:0xd counters:0,1 um:m minimum:500 name:E : e\n")
        self.write("i386/demo/unit_masks", "name:m type:bitmask default:0x40\n"
                   "\t0x40 extra: front Front\n\t0x80 extra: back Back\n"
                   "\t0x3 extra:cmask=1 cycles Cycles\n\t0x3 extra:cmask=1,edge times Times\n"
                   "\t0x10 extra:inv,cmask=1 idle Idle\n")
        check = ("pmudb", "check", "--events-dir", self.scratch)
        self.assertIn("{rc00d}", self.tool(*check, "E::0xc0").stdout)
        self.assertIn("{r180100d}", self.tool(*check, "E::0x10").stdout)
        self.assertIn("cycles or times", self.tool(*check, "E::0x43", status=1).stderr)
        self.assertIn("idle", self.tool(*check, "E::0x50", status=1).stderr)

    def test_no_control_character_reaches_a_terminal(self) -> None:
        bad = "\x1b]0;x\x07\x9b2J\x7f"
        self.write(f"a{bad}/b/cpu", f"model counters:2 : T{bad}\nnote : N{bad}\nmanual : M{bad}\n")
        self.write(f"a{bad}/b/events", f"event:0x1 counters:0 um:m minimum:1 name:A : D{bad}\n"
                   f"event:0x2 counters:0 um:zero minimum:1 name:B : D{bad}\n")
        self.write(f"a{bad}/b/unit_masks", f"name:m type:exclusive default:0x1\n\t0x1 U{bad}\n")
        self.write(f"a{bad}/b/traits", f"event name:A : E{bad}\n")
        self.write(f"a{bad}/b/metrics", f'metric name:m unit:"u{bad}" = A / 2 : F{bad}\n')
        commands = ["cpus", "list", "show A", "check A", "check A B", "plan --all", "plan -M m",
                    "matrix *", "decode 1", "metrics m", "eval A=1"]
        runs = [f"pmudb {command} {form}".split() for command in commands
                for form in ("", "--json")]
        runs += [["pmudb", "matrix", "*", "--format=markdown"], ["ophelp"], ["ophelp", "-X"],
                 ["ophelp", "-r"]]
        for run in runs:
            name, words = run[0], run[1:]
            done = self.tool(name, *words, "--events-dir", self.scratch, status=int("B" in words))
            self.assertTrue(done.stdout, words)
            self.assertNotRegex(done.stdout + done.stderr, "[\x00-\x08\x0b-\x1f\x7f-\x9f]", words)

    def test_raw_configs_need_no_name(self) -> None:
        run = self.check("generic", "r1", "r0c0:::0")
        self.assertEqual([event["name"] for event in run["events"]], ["r1", "rc0"])
        self.assertEqual(run["perf"], "{r1,rc0:u}")

    def test_a_search_for_stalls_finds_hexagons(self) -> None:
        names = self.names("list", "v66", "stall")
        self.assertEqual(len([name for name in names if name.endswith("_PVIEW_CYCLES")]), 11)

    def test_generic_names(self) -> None:
        self.assertEqual(self.check("power6", "instructions")["events"][0]["name"], "PM_INST_CMPL")
        self.assertEqual(self.tool("ophelp", "-c", "74K", "BRANCH_MISSES").stdout, f"{0x427}\n")

    def test_matrix_forms(self) -> None:
        self.assertIn("| active_warps | - | yes |",
                      self.tool("pmudb", "matrix", "sm11", "sm20", "--format=markdown").stdout)
        self.assertRegex(self.tool("pmudb", "matrix", "sm11", "sm20").stdout,
                         r"\nactive_warps +- +yes\n")

    def test_usage_and_output_failures(self) -> None:
        for args in ("", "check", "list a b", "list --all", "plan", "--nonsense",
                     "check --scope=x CYCLES", f"list --events-dir {self.scratch}"):
            self.assertTrue(self.tool("pmudb", *args.split(), status=2).stderr)
        self.assertIn("--reserve", self.tool("pmudb", "check", "--help").stdout)
        self.call("sh", "-c", '"$0" cpus >/dev/full', program("pmudb"), status=2)

    def test_the_environment_names_the_directory(self) -> None:
        self.write("soc/dsp/events", "event:0x1 counters:0 name:A : a\n")
        done = self.tool("pmudb", "cpus",
                         env=os.environ | {"OPROFILE_EVENTS_DIR": str(self.scratch)})
        self.assertIn("soc/dsp", done.stdout)


if __name__ == "__main__":
    main()

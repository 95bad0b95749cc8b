"""Event files as people save them, and each diagnostic."""
import os
import re
from typing import Any, Mapping
from xml.etree import ElementTree

from support import SOURCE, Case, main

EVENTS = """\
# A made-up CPU.
event:0x1 counters:0,1 um:zero minimum:500 name:A : Elapsed cycles

event:0x2a counters:1 um:kinds minimum:1000 name:B : Loads, by kind
"""
MASKS = """\
name:zero type:mandatory default:0x0
\t0x0 No mask
name:kinds type:exclusive default:0x2
\t0x1 extra: near From the cache
\t0x2 extra:edge,cmask=1 far From memory
"""
GOOD = "event:0x1 counters:0 um:zero minimum:500 name:A : Text\n"
POWER6 = "model counters:6 fixed:4,5\npmu kind:power6\n"

# Each diagnostic: the files that draw it, and the line and column at which it points.
DIAGNOSTICS: dict[str, tuple[dict[str, str | bytes], int, int]] = {
    "encoding": ({"events": GOOD.encode("utf-16")}, 1, 1),
    "limit": ({"events": GOOD + "#" + "x" * 70000}, 2, 1),
    "syntax": ({"events": GOOD + "event:0x2 name:B Text without a colon\n"}, 2, 18),
    "unknown-tag": ({"events": "event:0x1 name:A couters:0 : x\n"}, 1, 18),
    "repeated-tag": ({"events": "event:0x1 name:A name:B : x\n"}, 1, 18),
    "missing-tag": ({"events": "counters:0 name:A : x\n"}, 1, 1),
    "bad-number": ({"events": "event:0x1 minimum:5k name:A : x\n"}, 1, 19),
    "bad-value": ({"events": "event:0x1 counters:3-1 name:A : x\n"}, 1, 20),
    "bad-include": ({"events": "include:soc/absent\n"}, 1, 9),
    "include-cycle": ({"events": GOOD + "include:soc/cpu\n"}, 2, 9),
    "unknown-unit-mask": ({"events": "event:0x1 um:kinds name:A : x\n"}, 1, 14),
    "bad-unit-mask": ({"unit_masks": "name:m type:bitmask default:all\n\t0x1 x\n"}, 1, 29),
    "unknown-event": ({"traits": "alias name:B of:C\n"}, 1, 17),
    "redefined": ({"traits": "alias name:A of:A\n"}, 1, 12),
    "unknown-name": ({"metrics": "metric name:m = A / B\n"}, 1, 21),
    "metric-cycle": ({"metrics": "metric name:m = n\nmetric name:n = A + m\n"}, 2, 21),
    "title-line": ({"events": "My events\n" + GOOD}, 1, 1),
    "line-numbers": ({"events": "15 " + GOOD}, 1, 1),
    "missing-hex-prefix": ({"events": "event:10 name:A : x\n"}, 1, 7),
    "counter-beyond-count": ({"cpu": "model counters:2\n",
                              "events": "event:0x1 counters:0,7 name:A : x\n"}, 1, 20),
    "counter-repeated": ({"events": "event:0x1 counters:1,1 name:A : x\n"}, 1, 22),
    "wrong-counters": ({"cpu": "model counters:4\npmu kind:mips-linux\n",
                        "events": "event:0x440 counters:0,2 name:A : x\n"}, 1, 22),
    "code-too-wide": ({"cpu": "pmu kind:vr5500\n", "events": "event:0x10 name:A : x\n"}, 1, 7),
    "duplicate-code": ({"events": GOOD + GOOD.replace("name:A", "name:B")}, 2, 7),
    "duplicate-entry": ({"events": GOOD + GOOD}, 2, 47),
    "duplicate-name": ({"events": GOOD + GOOD.replace("0x1", "0x2")}, 2, 47),
    "near-duplicate-name": ({"events": "event:0x1 counters:0 name:HIT : x\n"
                                       "event:0x2 counters:1 name:HITS : x\n"}, 1, 27),
    "description-touches-colon": ({"events": "event:0x1 name:A :Text\n"}, 1, 19),
    "tag-text-in-description": ({"events": "event:0x1 name:A : x event:0x2 name:B\n"}, 1, 22),
    "non-ascii": ({"events": "event:0x1 name:A : \u00b5ops\n"}, 1, 20),
    "missing-mapping": ({"event_mappings": "event:0x2 mmcr0:0x0 mmcr1:0x0 mmcra:0x0\n"}, 1, 7),
    "duplicate-mask-name": ({"unit_masks": "name:m type:bitmask default:0x1\n"
                                           "\t0x1 extra: a x\n\t0x2 extra: a y\n"}, 3, 13),
    "mask-too-wide": ({"cpu": "pmu kind:x86\n",
                       "unit_masks": "name:m type:bitmask default:0x18000\n\t0x18000 x\n"}, 2, 2),
    "invalid-default-mask": ({"unit_masks": "name:m type:exclusive default:0x3\n\t0x1 x\n"}, 1, 31),
    "never-counted": ({"cpu": "model counters:2\npmu kind:hexagon\n",
                       "metrics": "metric name:m = A:::0:1\n"}, 1, 17),
    "decimal-cmask": ({"unit_masks": "name:m type:exclusive default:a\n"
                                     "\t0x1 extra:cmask=10 a Cycles with 10 uops\n"}, 2, 18),
}


class Files(Case):
    def make(self, **files: str | bytes) -> None:
        for stale in self.scratch.glob("soc/cpu/*"):
            stale.unlink()
        for name, content in files.items():
            self.write(f"soc/cpu/{name}", content)

    def make_with(self, files: Mapping[str, str | bytes]) -> None:
        self.make(**{"events": GOOD} | dict(files))

    def ask(self, *args: str, status: int = 0) -> Any:
        return self.tool_json("pmudb", *args, "--events-dir", self.scratch, "-c", "soc/cpu",
                              status=status)

    def listing(self, **files: str | bytes) -> Any:
        self.make(**files)
        return self.ask("list")

    def findings(self, status: int) -> list[tuple[str, int, int]]:
        return [(finding["id"], finding["line"], finding["column"])
                for finding in self.tool_json("pmudb", "lint", self.scratch, status=status)]

    def test_ways_of_saving_change_nothing(self) -> None:
        clean = self.listing(events=EVENTS, unit_masks=MASKS)
        self.assertEqual([event["description"] for event in clean],
                         ["Elapsed cycles", "Loads, by kind"])
        changes = [
            ("\n", "\r\n"), ("\n", "\r"), ("\n", "\r\r\n"), (r"\A", "\ufeff"), (r"\n\Z", ""),
            (r"\Z", "\x1a"), ("\n", " \t\n"), ("\n", "\n\n\f\n"), ("(?m)^", "  "), ("\t", "    "),
            ("\t", ""), (r" (?=\w+:)", "\t"), (" ", "\u00a0"), ("0x", "0X"),
            ("0,1", "0, 1"), ("0,1", "0-1"), (" : ", " :"), (" : ", ": "),
            (r"\b(event|name|minimum|default):", r"\1: "), ("exclusive", "Exclusive"),
        ]
        variants = [(re.sub(old, new, EVENTS), re.sub(old, new, MASKS)) for old, new in changes]
        variants.append((re.sub(r"\w+:", lambda tag: tag[0].upper(), EVENTS),
                         re.sub(r"\w+:", lambda tag: tag[0].upper(), MASKS)))
        for events, masks in variants:
            self.assertEqual(self.listing(events=events, unit_masks=masks), clean, repr(events))
            self.assertEqual(self.tool("pmudb", "cpus", "--events-dir", self.scratch).stderr, "")

    def test_a_value_keeps_its_other_bytes(self) -> None:
        names = ["\u00b5OPS", "A\u00b5", "A#B", "A=B"]
        events = "".join(f"event:0x1 name:{name}\u00a0counters:0,\t1: x\n" for name in names)
        self.assertEqual([(event["name"], event["counters"], event["description"])
                          for event in self.listing(events=events)],
                         [(name, [0, 1], "x") for name in names])

    def test_installed_cpus_are_found_whatever_their_path_holds(self) -> None:
        home = "a [b] *?\\c"
        self.write(f"{home}/pmudb/events/x86/mine/events", "event:0x7 name:A : x\n")
        env = os.environ | {"XDG_DATA_HOME": str(self.scratch / home)}
        self.assertEqual(self.tool("ophelp", "-c", "mine", "A", env=env).stdout, "7\n")

    def test_line_ends_do_not_move_a_finding(self) -> None:
        for end in ("\n", "\r", "\r\n", "\r\r\n"):
            self.make(events=(GOOD + "\n\nevent:zz name:B : x\n").replace("\n", end))
            self.assertEqual(self.findings(1), [("bad-number", 4, 7)], repr(end))

    def test_a_finding_that_names_a_second_place_moves_no_later_one(self) -> None:
        table = "name:m type:exclusive default:0x1\n"
        self.make(events=GOOD, unit_masks=f"{table}\t0x1 x\n{table}\n\t0xz x\n")
        self.assertEqual(self.findings(1), [("redefined", 3, 6), ("bad-number", 5, 2)])

    def test_titles_and_line_numbers_load_with_a_warning(self) -> None:
        clean = self.listing(events=EVENTS, unit_masks=MASKS)
        numbered = [form.format(number, line) for form in ("{} {}", "{}:{}", "{:6}\t{}")
                    for number, line in enumerate(EVENTS.splitlines(keepends=True), 1)]
        for events in ("Name: my events\nxref: /a/b\n" + EVENTS, "".join(numbered[:4]),
                       "".join(numbered[4:8]), "".join(numbered[8:])):
            self.assertEqual(self.listing(events=events, unit_masks=MASKS), clean)
            done = self.tool("pmudb", "cpus", "--events-dir", self.scratch)
            self.assertEqual(done.stderr.count("warning:"), 1)

    def test_a_damaged_first_event_is_no_title(self) -> None:
        for line in ("evnt:0x1 name:A : x", "vent 0x1 counters: 0 name: A", "x event:0x1 name:A"):
            self.make(events=line + "\n" + GOOD)
            self.assertEqual(self.findings(1)[0][1], 1)
        self.make(events="1\tCYCLES\tA vendor's table\n")
        self.assertIn("syntax", [finding[0] for finding in self.findings(1)])

    def test_each_diagnostic_has_a_fixture_and_a_manual_entry(self) -> None:
        catalogue = dict(re.findall(r'"([\w-]+)", (\w+)',
                                    (SOURCE / "gen/load/diagnostics.def").read_text()))
        manual = re.findall(r"(?m)^\| `([\w-]+)`", (SOURCE / "docs/diagnostics.md").read_text())
        self.assertCountEqual(manual, catalogue)
        self.assertCountEqual([*DIAGNOSTICS, "unreadable"], catalogue)
        for name, (files, line, column) in DIAGNOSTICS.items():
            is_error = catalogue[name] == "ERROR"
            self.make_with(files)
            self.assertEqual(self.findings(is_error), [(name, line, column)])
            self.tool("pmudb", "lint", "--werror", self.scratch, status=1)
            self.tool("pmudb", "cpus", "--events-dir", self.scratch, status=is_error)

    def test_a_fifo_is_unreadable(self) -> None:
        self.make(events=GOOD)
        os.mkfifo(self.scratch / "soc/cpu/unit_masks")
        self.assertEqual(self.findings(2), [("unreadable", 0, 0)])

    def test_one_run_shows_every_error_with_a_caret(self) -> None:
        self.make(events="event:0x1 minimum:1,000 name:A : x\n" + GOOD + "\tevent:0x2 : y\nstray\n")
        path = self.scratch / "soc/cpu/events"
        lines = self.tool("pmudb", "list", "--events-dir", self.scratch,
                          status=1).stderr.splitlines()
        self.assertEqual(lines[:6], [
            f"{path}:1:19: error: '1,000' is not a decimal number; write digits only [bad-number]",
            "event:0x1 minimum:1,000 name:A : x", " " * 18 + "^",
            f"{path}:3:2: error: this line has no 'name:' [missing-tag]", "\tevent:0x2 : y", "\t^"])
        self.assertTrue(lines[6].startswith(f"{path}:4:1: error:"))

    def test_faulty_companions(self) -> None:
        group = "group number:1 name:g events:A,A,A,A codes:1,2,3,4 mmcr0:0 mmcr1:0 mmcra:0\n"
        cases = [({"cpu": "pmu kind:abacus\n"}, "bad-value"), ({"cpu": "counters:4\n"}, "syntax"),
                 ({"cpu": "model counters:65\n"}, "bad-number"),
                 ({"cpu": "model counters:4 : Name\nmodel fixed:3\n"}, "redefined"),
                 ({"cpu": "note : One\nnote : Two\n"}, "redefined"),
                 ({"cpu": "pmu kind:mips event_bits:0\n"}, "bad-value"),
                 ({"cpu": "colour : red\n"}, "syntax"),
                 ({"traits": "event name:A marked:maybe\n"}, "bad-value"),
                 ({"traits": "part name:A signal:1\n"}, "bad-value"),
                 ({"groups": group}, "bad-value"),
                 ({"cpu": POWER6, "groups": group + group}, "redefined"),
                 ({"cpu": POWER6, "groups": group.replace("A,A,A,A", "A,A,A")}, "bad-value"),
                 ({"events": "include:../../etc\n"}, "bad-include")]
        for files, name in cases:
            self.make_with(files)
            self.assertEqual([finding[0] for finding in self.findings(1)], [name], files)

    def test_what_the_hardware_cannot_have(self) -> None:
        masks = "name:m type:exclusive default:0x1\n\t0x1 extra: near x\n"
        cases = [("model counters:12\npmu kind:hexagon\n", "bad-value", 16),
                 ("model counters:3\npmu kind:loongson2\n", "bad-value", 16),
                 ("model counters:9\npmu kind:kepler\n", "bad-value", 16),
                 ("model counters:4\npmu kind:power6\n", "bad-value", 16),
                 ("model counters:0\n", "bad-value", 16),
                 ("model counters:2 fixed:2\n", "bad-value", 24),
                 ("model fixed:0\npmu kind:power6\n", "bad-value", 13),
                 ("model default:NOSUCH:1000\n", "unknown-event", 15),
                 ("model default:A:499\n", "bad-value", 15),
                 ("model default:A:500:far\n", "bad-value", 15),
                 ("model default:A:500:near:0:0\n", "bad-value", 15)]
        for cpu, name, column in cases:
            self.make(cpu=cpu, events=GOOD.replace("zero", "m"), unit_masks=masks)
            self.assertEqual(self.findings(1), [(name, 1, column)], cpu)
            self.tool("pmudb", "list", "--events-dir", self.scratch, status=1)
        self.make(cpu="model counters:8 default:a:500:near\npmu kind:hexagon\n",
                  events=GOOD.replace("zero", "m"), unit_masks=masks)
        self.assertEqual(self.findings(0), [])
        for kind, errors in ("raw", 0), ("mips", 1):
            self.make(cpu=f"model default:CYCLES:100000\npmu kind:{kind}\n", events=GOOD)
            self.assertEqual(self.findings(errors), [("unknown-event", 1, 15)] * errors)
        for trait in "msr:0x1a6", "alone:yes", "paired:yes":
            self.make(cpu="pmu kind:mips\n", events=GOOD, traits=f"event name:A {trait}\n")
            self.assertEqual([finding[0] for finding in self.findings(1)], ["bad-value"], trait)

    def test_an_event_gives_the_hardware_no_counter(self) -> None:
        self.make(cpu="pmu kind:hexagon\n", events="event:0x3 counters:0-11 name:A : x\n")
        self.assertEqual(self.ask("list")[0]["counters"], list(range(8)))
        self.assertEqual(self.findings(0), [("counter-beyond-count", 1, 20)])

    def test_extra_registers_are_kept_as_written(self) -> None:
        lists = ["0x1a6,0x3f6", "0x1a6", "0x3f6", "0x1a7"] + ["0x3e0,0x3e1,0x3e2,0x3e3"] * 5
        self.make(cpu="model counters:8\npmu kind:x86\n",
                  events="".join(f"event:{n + 1} name:E{n}\n" for n in range(len(lists))),
                  traits="".join(f"event name:E{n} msr:{registers} config1:{n + 1}\n"
                                 for n, registers in enumerate(lists)))
        for events in "E0,E1,E3", "E4,E5,E6,E7":
            self.ask("check", events)
        for events in "E0,E1,E2", "E4,E5,E6,E7,E8":
            self.assertEqual(self.ask("check", events, status=1)["rule"], "msr")

    def test_names_that_no_spec_can_spell(self) -> None:
        table = "name:m type:exclusive default:0x1\n\t0x1 extra: {} x\n"
        for name in "c,d", "c:d", "{c}", "c\x1b", "2", "0x2":
            self.make(events=GOOD, unit_masks=table.format(name))
            self.assertEqual([finding[0] for finding in self.findings(1)], ["bad-value"], name)
        for name in "1", "4k", "c.d":
            self.make(events=GOOD.replace("zero", "m"), unit_masks=table.format(name))
            self.ask("check", f"A::{name}")
        for name in "A,B", "{A", "A}":
            self.make(events=GOOD.replace("name:A", f"name:{name}"))
            self.assertEqual([finding[0] for finding in self.findings(1)], ["bad-value"], name)

    def test_wide_values(self) -> None:
        masks = "name:m type:exclusive default:0x63\n" + \
            "".join(f"\t{n:#x} Kind\n" for n in range(100))
        event, plain = self.listing(unit_masks=masks, events=(
            "event:0xfedcba9876543210 counters:0-3,40 um:m name:A : x\nevent:10 name:B\n"))
        self.assertEqual((event["code"], event["counters"]),
                         ("0xfedcba9876543210", [0, 1, 2, 3, 40]))
        self.assertEqual(len(event["unit_masks"]["entries"]), 100)
        self.assertEqual((plain["code"], plain["description"]), ("0x10", ""))
        run = self.ask("check", "--avoid=0,1,2,3", "A::99")
        self.assertEqual(run["events"][0]["counters"], [40])

    def test_odd_text_stays_text(self) -> None:
        names = ["W(0)", "a-b", "a_b", "A.B", "1_BIT", "x<y"]
        text = b'say "\\n" 100%s */ ??/ <b>&amp; \x01 caf\xe9'
        events = self.listing(events=b"".join(
            b"event:%#x name:%s : %s\n" % (code, name.encode(), text)
            for code, name in enumerate(names)))
        self.assertEqual([event["name"] for event in events], names)
        self.assertEqual(events[0]["description"], text.decode(errors="replace"))
        self.assertEqual([event["code"] for event in self.ask("show", "a_b", "a-b", "A_B")],
                         ["0x2", "0x1", "0x1"])
        xml = self.tool("ophelp", "-X", "--events-dir", self.scratch).stdout
        elements = ElementTree.fromstring(xml).iter("event")
        self.assertEqual([element.get("event_name") for element in elements], names)

    def test_unit_masks(self) -> None:
        self.write("soc/base/events", "")
        self.write("soc/base/unit_masks", "name:low type:bitmask default:0x1\n\t0x1 a\n\t0x6 bc\n")
        self.make(cpu="pmu kind:x86\n", events=(
            "event:0x1c0 um:low,high name:BITS : x\n"
            "event:0x3c um:named name:NAMED : x\n"), unit_masks=(
            "include:soc/base\nname:high type:bitmask default:0x10\n\t0x10 d\n"
            "name:named type:exclusive default:busy\n\t0x1 extra: all x\n"
            "\t0x1 extra:inv,pebs,cmask=a busy y\n\t0x2 extra: 4k z\n"))
        for spec, config in (("BITS", "0x1000011c0"), ("BITS::0x17", "0x1000017c0"),
                             ("NAMED", "0xa80013c"), ("NAMED::ALL", "0x13c"),
                             ("NAMED::4k", "0x23c")):
            self.assertEqual(self.ask("check", spec)["events"][0]["perf_config"], config)
            self.assertEqual([found["spec"] for found in self.ask("decode", config)],
                             [spec.replace("ALL", "all")])
            self.assertEqual(self.ask("check", config)["events"][0]["perf_config"], config)
        for spec in ("BITS::0x2", "BITS::0", "NAMED::3", "NAMED::none"):
            self.ask("check", spec, status=1)
        self.assertIn("all or busy", self.ask("check", "NAMED::1", status=1)["reason"])

    def test_extra_registers(self) -> None:
        self.make(cpu="model counters:5 fixed:4\npmu kind:x86\n", events="".join(
            f"event:0xb7 counters:{4 if name == 'F' else '0-3'} name:{name} : x\n"
            for name in "ABCDF"),
            traits="".join(f"event name:{name} msr:0x1a6,0x1a7 config1:{value}\n"
                           for value, name in enumerate("ABC", 1)) + "event name:D alone:yes\n")
        self.assertEqual(self.ask("check", "A,B,A")["events"][1]["perf_config1"], "0x2")
        self.assertEqual(self.ask("check", "F,A,B,C", status=1)["conflict"], list("ABC"))
        self.assertEqual(self.ask("check", "D,A", status=1)["rule"], "alone")
        self.assertTrue(self.ask("check", "D,F")["fits"])
        plan = self.ask("plan", "--all")
        self.assertEqual((len(plan["runs"]), plan["lower_bound"]), (3, 3))

    def test_a_refusal_counts_both_counters_of_a_pair(self) -> None:
        self.make(cpu="model counters:2\npmu kind:x86\n", traits="event name:A paired:yes\n",
                  events="event:0x3 name:A : x\nevent:0x4 name:B : x\n")
        self.assertIn("needing 3", self.ask("check", "A,B", status=1)["reason"])

    def test_too_many_alike_events_are_refused_at_once(self) -> None:
        for count in (16, 64, 100):
            counters = min(count - 1, 63)
            self.make(events="".join(f"event:{n:#x} counters:0-{counters - 1} name:E{n} : x\n"
                                     for n in range(count)))
            refusal = self.ask("check", *(f"E{n}" for n in range(count)), status=1)
            self.assertEqual(len(refusal["conflict"]), counters + 1)

    def test_includes_cannot_multiply_without_end(self) -> None:
        for level in range(15):
            self.write(f"soc/level{level}/events", f"include:soc/level{level + 1}\n" * 10)
        self.write("soc/level15/events", GOOD)
        done = self.tool("pmudb", "list", "--events-dir", self.scratch, "-c", "soc/level0",
                         status=1)
        self.assertIn("[limit]", done.stderr)

    def test_an_include_may_reach_another_place(self) -> None:
        self.make(events="include:mips/24K-family\n")
        self.tool("pmudb-gen", "-o", "-", self.scratch, status=1)
        done = self.tool("pmudb-gen", "-o", "-", "-c", "soc/cpu", SOURCE / "events", self.scratch)
        self.assertIn("DTLB_MISSES", done.stdout)
        self.tool("pmudb", "lint", self.scratch, status=1)
        self.tool("pmudb", "lint", self.scratch, SOURCE / "events")

    def test_a_place_may_be_a_tree_a_directory_or_a_file(self) -> None:
        self.write("soc/base/events", GOOD)
        self.write("soc/base/cpu", "fragment\n")
        self.write("soc/base/traits", "alias name:ALIAS of:A\n")
        self.make(events="include:soc/base # shared\n")
        for place in ("", "soc", "soc/cpu", "soc/cpu/", "soc/cpu/events"):
            found = self.tool_json("pmudb", "show", "ALIAS", "--events-dir",
                                   f"{self.scratch}/{place}")
            self.assertEqual(found[0]["name"], "A")
        loose = self.write("pasted.txt", "event:0x406 counters:1 name:A : x\n")
        for cpu in ("mips/34K", "MIPS/34k", "34k"):
            found = self.tool_json("pmudb", "list", "--events-dir", loose, "-c", cpu)
            self.assertEqual(found[0]["perf_config"], "0x86")


if __name__ == "__main__":
    main()

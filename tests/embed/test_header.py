"""pmudb-gen --format header."""
import os
import re

from embedding import EVENTS, HOSTILE_NAMES, LANGUAGES, STRICT, WARNINGS, event, hostile_events
from support import SHARED, Case, main, needs, needs_shared


@needs("cc", "c++")
class Header(Case):
    def constants(self, *args: object, name: str = "events.h") -> dict[str, int]:
        """Generate a header, see that it compiles alone, and return its numbers."""
        header = self.scratch / name
        self.tool("pmudb-gen", "--format=header", "-o", header, *args)
        for compiler in LANGUAGES:
            self.call(*compiler, *WARNINGS, "-c", header, "-o", os.devnull)
        pairs = re.findall(r"^#define (\w+) (\d\w*?)U?$", header.read_text(), re.M)
        self.assertEqual(len(pairs), len(dict(pairs)), "a macro is defined twice")
        return {macro: int(value, 0) for macro, value in pairs}

    def test_codes_counters_and_perf_configs(self) -> None:
        found = self.constants(EVENTS)
        for macro, value in {
            "MIPS_34K_DTLB_MISSES": 0x406, "MIPS_34K_DTLB_MISSES_COUNTERS": 2,
            "MIPS_34K_DTLB_MISSES_PERF_CONFIG": 0x86, "MIPS_34K_COUNTER_COUNT": 2,
            "PPC64_POWER6_EVENT_COUNT": 553, "PPC64_POWER6_PM_BRU_FIN_PERF_CONFIG": 0x430e6,
            "LINUX_GENERIC_PAGE_FAULTS_PERF_TYPE": 1, "LINUX_GENERIC_PAGE_FAULTS_PERF_CONFIG": 2,
            "HEXAGON_V66_COMMITTED_PKT_ANY": 3, "HEXAGON_V66_COMMITTED_PKT_ANY_PERF_CONFIG": None,
            "PPC64_POWER6_PM_CYC_GRP1": None,
            "PPC64_POWER6_PM_VMX_COMPLEX_ISSUED": found["PMUDB_PPC64_POWER6_PM_VMX_COMPLEX_ISUED"],
        }.items():
            self.assertEqual(found.get("PMUDB_" + macro), value, macro)

    def test_a_name_with_a_code_for_each_counter(self) -> None:
        events = self.write("x/y/events", event("A", 1, "0") + event("A", 2, "1") + event("A_2", 3))
        found = self.constants("--prefix=p", events)
        self.assertEqual([(found[f"P_X_Y_{name}"], found[f"P_X_Y_{name}_COUNTERS"])
                          for name in ("A", "A_3", "A_2")], [(1, 1), (2, 2), (3, 3)])

    def test_unit_masks(self) -> None:
        self.write("x/y/unit_masks", "name:kind type:exclusive default:0x2\n"
                   "\t0x1 extra: read Reads\n\t0x2 extra:inv write Writes\n")
        self.write("x/y/cpu", "pmu kind:x86\n")
        found = self.constants(self.write("x/y/events", event("A", 7).replace("zero", "kind")))
        self.assertEqual([(found[f"PMUDB_X_Y_{name}_UNIT_MASK"],
                           found[f"PMUDB_X_Y_{name}_PERF_CONFIG"])
                          for name in ("A", "A_READ", "A_WRITE")],
                         [(2, 0x800207), (1, 0x107), (2, 0x800207)])

    def test_wide_values(self) -> None:
        found = self.constants(self.write("x/y/events", event("A", 2**64 - 1, "40")))
        self.assertEqual((found["PMUDB_X_Y_A"], found["PMUDB_X_Y_A_COUNTERS"]), (2**64 - 1, 2**40))

    def test_no_two_names_share_an_identifier(self) -> None:
        for cpu in "x/odd", "x/ODD", "x/o-dd", "x/o_dd", "x/odd_a", "x_odd/a", "maybe/unused":
            self.write(f"tree/{cpu}/events", hostile_events() + event("B", 99).encode())
        found = self.constants(self.scratch / "tree")
        for code in range(4, len(HOSTILE_NAMES) + 1):
            owners = [macro for macro, value in found.items()
                      if value == code and macro + "_COUNTERS" in found]
            self.assertEqual(len(owners), 7, HOSTILE_NAMES[code - 1])
        self.assertEqual([macro for macro in found if "__" in macro], [])

    def test_an_exact_spelling_keeps_its_identifier(self) -> None:
        found = self.constants(self.write("x/y/events", hostile_events()))
        for name in "A_B", "A_B_2", "1ST":
            self.assertEqual(found["PMUDB_X_Y_" + name], HOSTILE_NAMES.index(name.encode()) + 1)

    def test_headers_go_together_and_list_their_events(self) -> None:
        self.constants(self.write("x/y/events", hostile_events()), name="odd.h")
        self.constants("-c", "34K", EVENTS, name="34k.h")
        source = self.write("main.c", r"""
            #include <pmudb.h>
            #include <stdio.h>
            #include "odd.h"
            #include "34k.h"
            #include "34k.h"
            static void list(const struct pmudb_event_info *row) {
                for (; row->name; row++)
                    printf("%s,%x,%x,%d,%x\n", row->name, (unsigned)row->code,
                           (unsigned)row->counters, row->perf_type, (unsigned)row->perf_config);
            }
            int main(void) { list(pmudb_x_y_events); list(pmudb_mips_34k_events); return 0; }
        """)
        for compiler in LANGUAGES:
            self.call(*compiler, *STRICT, source, "-o", self.scratch / "list")
            lines = os.fsencode(self.call(self.scratch / "list").stdout).split()
            self.assertEqual(lines[:len(HOSTILE_NAMES)], [
                b"%s,%x,3,-1,0" % (name, code) for code, name in enumerate(HOSTILE_NAMES, 1)])
            self.assertIn(b"DTLB_MISSES,406,2,4,86", lines)

    @needs_shared
    def test_oprofiles_tree_with_its_unit_masks(self) -> None:
        tree = SHARED / "corpus/oprofile"
        found = self.constants("-c", "i386/skylake", "-c", "ppc64/power6", "-c", "family10", tree)
        self.assertEqual(found["PMUDB_I386_SKYLAKE_LD_BLOCKS_STORE_FORWARD_UNIT_MASK"], 2)
        self.assertEqual(found["PMUDB_I386_SKYLAKE_LD_BLOCKS_STORE_FORWARD_PERF_CONFIG"], 0x203)


if __name__ == "__main__":
    main()

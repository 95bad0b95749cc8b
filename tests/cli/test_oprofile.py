"""ophelp, and other people's event trees."""
import re
from xml.etree import ElementTree

from support import Case, SHARED, facts, main, needs_shared, program, read_tsv

CORPUS = SHARED / "corpus/oprofile"


class BuiltIn(Case):
    def says(self, arguments: str, status: int = 0) -> str:
        done = self.tool("ophelp", *arguments.split(), status=status)
        self.assertEqual(bool(done.stderr), bool(status))
        return done.stdout

    def test_answers(self) -> None:
        cases = {
            "-c mips/74K -r": "MIPS 74K\n",
            "-c 5K -r": "MIPS 5K\n",
            "-dc 49": "INSTRUCTIONS:100000:0:1:1\n",
            "-c 74K DCACHE_MISSES": "1048\n",
            "-c 33 PM_CYC_GRP1": "19 mmcr0:0 mmcr1:167907870 mmcra:0\n",
            "-c 74K -e SYSTEM_EVENT_1:5000 CYCLES:4294967297": "1 0 \n",
            "-c 5K -ie DTLB_MISSES INSNS_EXECED": "0 1 \n",
            "-c 5K -ie CYCLES INSNS_EXECED": "1 0 \n",
            "-c power6 -ie PM_CYC_GRP1 PM_BR_PRED_GRP3": "3 2 \n",
            "-c sm20 -ie active_warps branch": "0 6 \n",
            "-c 24K -u CYCLES:500": "0\n",
            "-c timer -r": "CPU with timer interrupt\n",
        }
        for arguments, expected in cases.items():
            self.assertEqual(self.says(arguments), expected)
        for flag in ("-?", "--help", "--usage"):
            self.assertIn("--check-events", self.says(flag))
        self.assertIn("ophelp", self.says("-r -v"))

    def test_refusals(self) -> None:
        for arguments in ("-c 24K -e CYCLES:499", "-c 24K -e --callgraph=1 CYCLES:7499",
                          "-c 24K -e CYCLES:500 CYCLES:500:0", "-c 24K -e CYCLES", "-c 24K -z",
                          "-c timer -X", "-c timer -e A:1", "-c 999", "--events-dir /nonexistent",
                          "-c v66 -ie HVX_L2_STORE_ACCESS_UARCH"):
            self.assertEqual(self.says(arguments, status=1), "")

    def test_both_listings_of_every_cpu(self) -> None:
        for cpu in self.tool_json("pmudb", "cpus"):
            count = 793 if cpu["cpu"] == "ppc64/power6" else cpu["events"]
            xml = ElementTree.fromstring(self.says(f"-X -c {cpu['cpu']}"))
            self.assertEqual(len(xml.findall("event")), count)
            self.assertEqual(self.says(f"-c {cpu['cpu']}").count(": (counter: "), count)


@needs_shared
class Corpus(Case):
    def test_conformance(self) -> None:
        done = self.call(SHARED / "tools/ophelp-conformance", program("ophelp"))
        self.assertRegex(done.stdout, r"\d{4} passed, 0 failed")

    def test_built_in_listings_name_the_same_events(self) -> None:
        heading = re.compile(r"(?m)^\S+: \(counter.*")
        for name in ("ppc64_power6", "mips_24K", "mips_34K",
                     "mips_1004K", "mips_5K", "mips_rm9000"):
            theirs = (SHARED / f"conformance/listings/{name}.txt").read_text()
            ours = self.tool("ophelp", "-c", name.replace("_", "/")).stdout
            self.assertEqual(heading.findall(ours), heading.findall(theirs))

    def test_every_directory_loads_and_gives_well_formed_xml(self) -> None:
        for tree in (CORPUS, SHARED / "corpus/field"):
            cpus = self.tool_json("pmudb", "cpus", "--events-dir", tree)
            self.assertEqual(len(cpus), len(list(tree.glob("*/*/events"))))
            for cpu in cpus:
                xml = self.tool("ophelp", "--events-dir", tree, "-X", "-c", cpu["cpu"]).stdout
                self.assertEqual(len(ElementTree.fromstring(xml).findall("event")), cpu["events"])

    def test_field_files_keep_all_their_events(self) -> None:
        field = SHARED / "corpus/field"
        expected = {row["directory"]: int(row["event_lines_after_includes"])
                    for row in read_tsv(field / "SOURCES.tsv")}
        cpus = self.tool_json("pmudb", "cpus", "--events-dir", field)
        self.assertEqual({cpu["cpu"]: cpu["events"] for cpu in cpus}, expected)

    def test_pasted_samples_load_as_they_are(self) -> None:
        for name, count in (("74K-search-result", 32), ("r10000-events-pasted", 31)):
            sample = SHARED / f"samples/mips-{name}.txt"
            self.assertEqual(len(self.tool_json("pmudb", "list", "--events-dir", sample)), count)

    def test_lint_finds_the_known_defects(self) -> None:
        ids = {"cmask-decimal-read-as-hex": "decimal-cmask",
               "mask-wider-than-8-bits": "mask-too-wide",
               "description-word-lost": "description-touches-colon",
               "duplicate-name-other-code": "duplicate-name"}
        # The first is one event with two codes, and the second loses only a comment.
        harmless = ("duplicate-name-other-counter", "no-final-newline")
        found = {(finding["file"], finding["line"], finding["id"])
                 for finding in self.tool_json("pmudb", "lint", CORPUS)}
        defects = facts("oprofile-data-defects.tsv")
        for defect in defects:
            if defect["kind"] not in harmless:
                self.assertIn((str(CORPUS / defect["file"]), int(defect["line"]),
                               ids.get(defect["kind"], defect["kind"])), found)
        self.assertLessEqual({place[:2] for place in found},
                             {(str(CORPUS / row["file"]), int(row["line"])) for row in defects})

    def test_oprofiles_faults_are_not_repeated(self) -> None:
        def ask(*arguments: str, status: int = 0) -> str:
            return self.tool("ophelp", "--events-dir", CORPUS, *arguments, status=status).stdout

        self.assertEqual(ask("-c", "mips/74K", "-ie", "WBB_25_50_FULL"), "1 \n")
        self.assertEqual(ask("-c", "i386/nehalem", "-e", "CPU_CLK_UNHALTED:100000"), "0 \n")
        self.assertRegex(ask("-c", "i386/atom", "-X"), r'"PAGE_WALKS".*\n<unit_masks  default="3"')
        ask("-c", "65", "-ie", "L1D_CACHE_REFILL", "READ_ALLOC_ENTER", "INST_SPEC", "EXC_RETURN",
            "BR_IMMED_RETIRED", status=1)
        for cpu in ("alpha/ev67", "i386/skylake"):
            ask("-c", cpu, "-e", ask("-c", cpu, "-d").strip())

    def test_check_knows_stock_power_groups(self) -> None:
        check = ("pmudb", "check", "--events-dir", CORPUS, "-c", "ppc64/power6", "PM_CYC_GRP1")
        run = self.tool_json(*check, "PM_RUN_CYC_GRP1")
        self.assertEqual(run["registers"]["MMCR1"], "0xa02121e")
        self.assertIsNone(run["events"][0]["perf_config"])
        self.assertEqual(self.tool_json(*check, "PM_BR_PRED_GRP3", status=1)["rule"], "group")


if __name__ == "__main__":
    main()

"""Bash completion."""
import os

from embedding import event
from support import Case, SOURCE, main, needs, program

SCRIPT = """
source "$1"
COMP_LINE=$2 COMP_POINT=${#2}
_pmudb "${2%% *}"
printf '%s\\n' "${COMPREPLY[@]}"
"""


@needs("bash")
class Completion(Case):
    def setUp(self) -> None:
        super().setUp()
        for name in "pmudb", "pmudb-gen", "pmudb-ophelp", "pmud-agent":
            (self.scratch / name).symlink_to(program(name.replace("pmudb-ophelp", "ophelp")))

    def offers(self, line: str) -> list[str]:
        done = self.call("bash", "-c", SCRIPT, "-", SOURCE / "tools/packaging/completion.bash",
                         line, cwd=self.scratch,
                         env={**os.environ, "PATH": f"{self.scratch}:{os.environ['PATH']}"})
        self.assertEqual(done.stderr, "")
        return sorted(done.stdout.split())

    def test_commands_options_cpus_and_events(self) -> None:
        for line, expected in {
            "pmudb ch": ["check"],
            "pmudb check --sc": ["--scope"],
            "pmudb check --scope ": ["cpu", "task"],
            "pmudb-gen --dep": ["--depfile"],
            "pmudb-gen --format=h": ["header"],
            "pmudb-gen --cpu=mips/7": ["mips/74K"],
            "pmudb list -c pow": ["power6"],
            "pmudb matrix mips/24K mips/34": ["mips/34K"],
            "pmudb check -c 34K dtlb_m": ["DTLB_MISSES"],
            "pmudb --cpu=34K check CYCLES,DTLB_M": ["CYCLES,DTLB_MISSES"],
            "pmudb check -c 34K CYCLES:5": [],
            "pmudb plan -c 34K -M ipc,l1d_mi": ["ipc,l1d_miss_rate"],
            "pmudb check -c nowhere ": [],
            "pmudb-ophelp --cpu-type power6 -e PM_BRU": ["PM_BRU_FIN"],
            "pmud-agent -c linux/generic -e CPU_CL": ["CPU_CLOCK"],
            "pmureport --by cg": ["cgroup"],
            "pmud-agent --callg": ["--callgraph"],
            "pmud -c linux/generic -e CPU_CL": ["CPU_CLOCK"],
        }.items():
            self.assertEqual(self.offers(line), expected, line)

    def test_names_from_files_stay_text(self) -> None:
        self.write("my tree/x/y/events", event("A$(true)") + event("A*"))
        self.assertEqual(self.offers(r"pmudb list --events-dir my\ tree -c x"), ["x/y"])
        self.assertEqual(self.offers(r"pmudb show --events-dir my\ tree -c x/y A"),
                         [r"A\$\(true\)", r"A\*"])


if __name__ == "__main__":
    main()

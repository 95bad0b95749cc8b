"""pmud -g on Debian's own programs, beside perf's DWARF mode, and on other languages."""
import math
import re
import shutil
from pathlib import Path

from profiling import ProfilerCase, needs_perf_events
from real_programs import (chain_share, debian_loads, language_load, perf_record, perf_stacks,
                           pmud_record, pmud_stacks, totals, whole_share)
from support import main

# The processes that do each load's work.
WORKERS = {"gcc": "cc1"}


@needs_perf_events
class RealPrograms(ProfilerCase):
    def compare(self, name: str, load: list[str]) -> None:
        """Both sample the same run. perf gets the largest copy too, for its totals to be right."""
        data = self.scratch / "perf.data"
        worker = WORKERS.get(name, name)
        self.call(*pmud_record(self.store), *perf_record(data, 65528)[:-1], "-m", "4M", "--", *load,
                  cwd=self.scratch)
        ours = pmud_stacks(self.store, "--process", worker)
        theirs = perf_stacks(data, "--comms", worker, "--max-stack", "1000")
        print(f"{name}: {whole_share(ours):.2%} of {ours.total()} whole; "
              f"perf {whole_share(theirs):.2%} of {theirs.total()}")
        self.assertGreaterEqual(whole_share(ours), max(0.99, whole_share(theirs) - 0.002))

        # Start-up code and libc have aliases, and C++ names are written in different ways.
        our_totals = totals(ours)
        top = [(function, share) for function, share in totals(theirs).items()
               if re.fullmatch(r"(?!_Z|__|_start)\w+", function) and function in our_totals][:15]
        # Stripped xz has one busy function that perf can name; others get a sample by chance.
        self.assertTrue(top)
        for function, share in top:
            noise = 4 * math.sqrt(2 * share * (1 - share) / min(ours.total(), theirs.total()))
            self.assertAlmostEqual(our_totals[function], share, msg=function,
                                   delta=0.01 + noise + 1 - whole_share(theirs))

    def test_debian_programs_beside_perf(self) -> None:
        for name, load in debian_loads(1).items():
            with self.subTest(name):
                if not shutil.which("perf") or not Path("/usr/bin", name).exists():
                    self.skipTest(f"it needs perf and {name}")
                self.compare(name, load)

    def test_other_languages(self) -> None:
        for name in ("Rust", "Go", "node", "Java"):
            with self.subTest(name):
                load = language_load(name, self.scratch)
                if not load:
                    self.skipTest(f"it needs {name}")
                self.call(*pmud_record(self.store), *load, cwd=self.scratch)
                stacks = pmud_stacks(self.store)
                print(f"{name}: {whole_share(stacks):.2%} of {stacks.total()} whole; "
                      f"{chain_share(stacks):.2%} of the leaf's have the right callers")
                self.assertGreater(chain_share(stacks), 0.97)
                self.assertGreater(whole_share(stacks), 0.9)


if __name__ == "__main__":
    main()

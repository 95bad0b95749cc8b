"""Real programs, sampled by pmud and perf in the same run, must get the same top ten symbols."""
import math
import os
import re
import unittest
from collections import Counter

from binaries import BinaryCase
from support import main, program

QUERY = """
CREATE TABLE t AS WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c WHERE x < 1500000)
SELECT x, hex(x * 7919 % 100003) AS h FROM c;
CREATE INDEX i ON t(h);
SELECT count(DISTINCT h), sum(x) FROM t WHERE h LIKE '%31%';
"""
SCRIPT = "for i in range(300): sorted({str(n * i): n for n in range(30000)}.items())"


@unittest.skipUnless(os.geteuid() == 0, "sampling the kernel needs root")
class BesidePerf(BinaryCase):
    def perf_symbols(self, process: str) -> Counter[str]:
        # Unless it also sorts by process, perf filters rows that mix several.
        text = self.call("perf", "report", "-i", self.scratch / "perf.data", "--stdio", "-n",
                         "--comms", process, "--sort", "comm,symbol").stdout
        counts: Counter[str] = Counter()
        for samples, name in re.findall(r"% +(\d+) +\[.\] (\S+)", text):
            counts["[unknown]" if re.match(r"0x|0{16}|.*@plt", name) else name] += int(samples)
        return counts

    def compare(self, *command: str) -> None:
        self.need("perf", command[0])
        process = os.path.basename(command[0])
        # The periods differ, so that neither keeps sampling the other's interrupt.
        self.call("perf", "record", "-N", "-e", "cpu-clock", "-c", "263000", "-o", "perf.data",
                  program("pmud"), "-e", "CPU_CLOCK:250000", *command, cwd=self.scratch)
        theirs = self.perf_symbols(process)
        ours: Counter[str] = Counter()
        for name, samples in self.rows("symbol samples", "--process", process):
            ours[name] += samples
        self.assertGreater(min(ours.total(), theirs.total()), 1000)

        for name in dict(ours.most_common(11) + theirs.most_common(11)):
            shares = [counts[name] / counts.total() for counts in (ours, theirs)]
            noise = math.sqrt(shares[0] / ours.total() + shares[1] / theirs.total())
            print(f"{process:8} {name:40} ours {shares[0]:6.2%}, perf {shares[1]:6.2%}")
            with self.subTest(name):
                self.assertAlmostEqual(shares[0], shares[1], delta=5 * noise)

    def test_sqlite(self) -> None:
        self.compare("sqlite3", ":memory:", QUERY)

    def test_python(self) -> None:
        self.compare("/usr/bin/python3", "-c", SCRIPT)


if __name__ == "__main__":
    main()

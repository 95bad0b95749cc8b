"""Real programs, sampled by pmud and perf in the same run, must get the same shares."""
import json
import math
import os
import re
import subprocess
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
LOOP = """
__attribute__((noinline)) unsigned churn(unsigned n, unsigned d)
{ unsigned s = 1; while (n--) s = (s + n) / d * 7 % (d + 5) + s * s; return s; }
int main(int argc, char **argv) { return churn(150000000, argc + 2) == 1; }
"""
UNNAMED = r"0x|0{16}|.*@plt|.*\+0x"


class BesidePerf(BinaryCase):
    def record(self, *command: object) -> None:
        self.need("perf", str(command[0]))
        if subprocess.run(["perf", "stat", "-e", "cpu-clock:u", "true"],
                          capture_output=True).returncode:
            self.skipTest("this user may not sample")
        # The periods differ, so that neither keeps sampling the other's interrupt. In the kernel,
        # a busy machine's switches would still bunch their samples.
        self.call("perf", "record", "-N", "-e", "cpu-clock:u", "-c", "263000", "-o", "perf.data",
                  program("pmud"), "-e", "CPU_CLOCK:250000:0:0:1", *command, cwd=self.scratch)

    def our_name(self, name: str) -> str:
        """Of a function's several names perf may choose another, and it keeps the version."""
        done = subprocess.run([program("pmureport"), "--json", "--callers",
                               "::" + name.split("@")[0]], cwd=self.scratch, capture_output=True)
        if done.returncode == 1:  # It got none of our samples.
            return name
        return str(next(row["symbol"] for row in json.loads(done.stdout)["rows"]
                        if row["role"] == "function"))

    def perf_symbols(self, process: str, ours: Counter[str]) -> Counter[str]:
        # Unless it also sorts by process, perf filters rows that mix several.
        text = self.call("perf", "report", "-i", self.scratch / "perf.data", "--stdio", "-n",
                         "--comms", process, "--sort", "comm,symbol").stdout
        counts: Counter[str] = Counter()
        for samples, name in re.findall(r"% +(\d+) +\[.\] (\S+)", text):
            if re.match(UNNAMED, name):
                name = "[unknown]"
            elif name.endswith("@plt"):
                pass
            elif name.split("@")[0] in ours:
                name = name.split("@")[0]
            elif name not in ours and int(samples) >= 5:
                name = self.our_name(name)
            counts[name] += int(samples)
        return counts

    def assert_same_shares(self, ours: Counter[str], theirs: Counter[str]) -> None:
        self.assertGreater(min(ours.total(), theirs.total()), 1000)
        # Every row counts, so that a fault does not show only when noise ranks it high.
        for name in ours | theirs:
            shares = [counts[name] / counts.total() for counts in (ours, theirs)]
            noise = math.sqrt(shares[0] / ours.total() + shares[1] / theirs.total())
            if max(shares) > 0.01:
                print(f"{name:40} ours {shares[0]:6.2%}, perf {shares[1]:6.2%}")
            with self.subTest(name):
                self.assertAlmostEqual(shares[0], shares[1], delta=5 * noise)

    def compare(self, *command: str) -> None:
        self.record(*command)
        process = os.path.basename(command[0])
        ours: Counter[str] = Counter()
        for name, samples in self.rows("symbol samples", "--process", process):
            ours["[unknown]" if re.match(UNNAMED, name) else name] += samples
        self.assert_same_shares(ours, self.perf_symbols(process, ours))

    def test_instructions(self) -> None:
        self.record(self.build("loop", source=self.write("loop.c", LOOP)))
        text = self.call("perf", "annotate", "-i", self.scratch / "perf.data", "--stdio", "-n",
                         "-s", "churn").stdout
        theirs = re.findall(r"(?m)^ +(\d+) +: +([0-9a-f]+): ", text)
        self.assert_same_shares(
            Counter({address: samples for address, samples
                     in self.rows("address samples", "-a", "churn", "--assembly")}),
            Counter({"0x" + address: int(samples) for samples, address in theirs}))

    def test_sqlite(self) -> None:
        self.compare("sqlite3", ":memory:", QUERY)

    def test_python(self) -> None:
        self.compare("/usr/bin/python3", "-c", SCRIPT)


if __name__ == "__main__":
    main()

"""A store that pmud writes on s390x, read by this machine's pmureport."""
import re
from pathlib import Path
from typing import Any

from guest import Guest
from packages import run
from support import SOURCE, Case, main

GUEST = Guest("s390x", "s390x-linux-gnu",
              "qemu-system-s390x -M s390-ccw-virtio -icount shift=3,sleep=off -m 512", "ttysclp0",
              "big")
WORKLOAD = SOURCE / "tests" / "profiler" / "workload.c"
SHARES = {"half": 50, "three_tenths": 30, "fifth": 20}
MILLISECONDS = 2000
PERIOD = 1_000_000

SCRIPT = f"""
date +%s > started
pmud -e CPU_CLOCK:{PERIOD} -g -d store -- \\
  sh -c 'echo $$ > pid; exec /workload split {MILLISECONDS}' 2> summary
pmud -e CPU_CLOCK:{PERIOD} -g -d kernel -- dd if=/dev/zero of=/dev/null bs=1 count=100000
"""


class BigEndian(Case):
    out: Path
    workload: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.workload = GUEST.compile(WORKLOAD)
        cls.out = GUEST.boot(GUEST.debian_kernel("s390x"),
                             [*GUEST.cross_build("pmud"), cls.workload], SCRIPT)

    def report(self, *options: object) -> Any:
        return self.tool_json("pmureport", "-d", self.out / "store", *options)

    def test_the_split_is_reported(self) -> None:
        shares = {row["symbol"]: row["percent"] for row in self.report()["rows"]}
        print("big-endian:", {name: shares[name] for name in SHARES})
        for name, share in SHARES.items():
            self.assertAlmostEqual(shares[name], share, delta=2)

    def test_totals_are_those_of_the_guest(self) -> None:
        report = self.report()
        [recording] = report["recordings"]
        self.assertIn(f" {report['samples']} samples ", (self.out / "summary").read_text())
        self.assertAlmostEqual(report["samples"], MILLISECONDS, delta=MILLISECONDS / 20)
        self.assertEqual(report["events"][0]["period"], PERIOD)
        self.assertEqual(recording["machine"], "s390x")
        self.assertAlmostEqual(recording["started"], int((self.out / "started").read_text()),
                               delta=5)

    def test_the_process_and_image_are_identified(self) -> None:
        row = self.report("--by", "process,image")["rows"][0]
        self.assertEqual((row["pid"], row["process"], row["image"]),
                         (int((self.out / "pid").read_text()), "workload", "/workload"))
        self.assertIn(f"Build ID: {row['build_id']}\n",
                      run(f"{GUEST.triplet}-readelf", "-n", self.workload))

    def test_addresses_and_lines_agree_with_binutils(self) -> None:
        rows = self.report("--by", "address,line", "--image", "workload", "--limit", 10,
                           "--sysroot", GUEST.work)["rows"]
        self.assertTrue(rows)
        for row in rows:
            symbol, place = run(f"{GUEST.triplet}-addr2line", "-f", "-e", self.workload,
                                row["address"]).splitlines()
            self.assertEqual((row["symbol"], f"{row['file']}:{row['line']}"),
                             (symbol, re.sub(r" \(.*", "", place)))

    def test_kernel_call_chains_have_names(self) -> None:
        folded = self.tool("pmureport", "-d", self.out / "kernel", "--format", "folded").stdout
        self.assertRegex(folded, r"ksys_read[^;]*;vfs_read")


if __name__ == "__main__":
    main()

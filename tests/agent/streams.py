"""Reading the agent's streams, with pmud and with perf."""
import re
import shutil
import subprocess
import unittest
from collections import Counter
from pathlib import Path

from profiling import ProfilerCase

needs_perf = unittest.skipUnless(shutil.which("perf"), "it needs perf")


class StreamCase(ProfilerCase):
    def load(self, stream: Path, *args: object, status: int = 0) -> str:
        """Replace the store, and return the messages."""
        shutil.rmtree(self.store, ignore_errors=True)
        return self.tool("pmud", "-d", self.store, "--from", stream, *args, status=status).stderr

    def perf(self, stream: Path, *args: object) -> str:
        with stream.open("rb") as source:
            return subprocess.run(["perf", *map(str, args), "-i", "-"], stdin=source, text=True,
                                  capture_output=True, check=True, timeout=300,
                                  env={"PATH": "/usr/bin:/bin", "HOME": str(self.scratch)}).stdout

    def perf_samples(self, stream: Path, *args: object) -> Counter[str]:
        text = self.perf(stream, "report", "--stdio", "-n", "--no-children", "-g", "none",
                         "--sort", "symbol", *args)
        totals: Counter[str] = Counter()
        for count, name in re.findall(r"(?m)^ +[\d.]+% +(\d+) +\[[.k]\] (\S+)", text):
            totals[name] += int(count)
        return totals

    def assert_perf_agrees(self, stream: Path, names: list[str], *args: object) -> None:
        ours, theirs = self.samples(), self.perf_samples(stream, *args)
        self.assertEqual(theirs.total(), self.report()["received"])
        self.assertTrue(names)
        for name in names:
            self.assertGreater(ours[name], 0, name)
            self.assertEqual(theirs[name], ours[name], name)

    def kernel_functions(self) -> list[str]:
        rows = self.report("--image", "[kernel]")["rows"]
        return [row["symbol"] for row in rows if row["symbol"] and row["symbol"][0] != "["]

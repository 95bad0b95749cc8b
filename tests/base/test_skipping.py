"""A script whose cases are all skipped must not pass for tested."""
import sys

from support import SKIPPED, Case, main

SCRIPT = """import unittest, support
class Cases(unittest.TestCase):
    def test_first(self): {}
    def test_second(self): self.skipTest("absent")
support.main()
"""


class Skipping(Case):
    def test_statuses(self) -> None:
        for body, status in (("self.skipTest('absent')", SKIPPED), ("pass", 0), ("self.fail()", 1)):
            self.call(sys.executable, self.write("cases.py", SCRIPT.format(body)), status=status)


if __name__ == "__main__":
    main()

"""Runs the examples in the README and the manual, and follows their links.

A block marked "title=PATH" is written to that file. In a "console" block, each "$ " line is run and
must print the lines that follow it, where "..." stands for any text. Unless those lines are
there and exact, it must succeed too. In a "console measured" block, the numbers may differ. Blocks
that use the profiler are skipped where it cannot run.
"""
import os
import re
import subprocess
from pathlib import Path

from support import BUILD, SOURCE, Case, main, program

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]
GUIDES = sorted((SOURCE / "docs/guides").glob("*.md"))
PROFILER = ("pmud", "pmud-agent", "pmucount", "pmureport")
PROGRAMS = ("pmudb", "ophelp", "pmudb-gen", *PROFILER)


def anchors(page: Path) -> set[str]:
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"(?m)^#+ (.*)", page.read_text())}


class Manual(Case):
    def run_example(self, command: str, expected: str, measured: bool) -> None:
        folders = [str(Path(program(name)).parent) for name in PROGRAMS]
        environment = os.environ | {
            "PATH": os.pathsep.join([*folders, os.environ["PATH"]]),
            "PKG_CONFIG_PATH": str(BUILD / "meson-uninstalled"),
            "LD_LIBRARY_PATH": f"{BUILD}/lib:{BUILD}/events",
            # An example that is compiled here meets a sanitized library without being so itself.
            "ASAN_OPTIONS": "verify_asan_link_order=0"}
        done = subprocess.run(command, shell=True, cwd=self.scratch, env=environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        # The linker then warns of functions that the sanitizer's own library intercepts.
        printed = re.sub(r"(?m)^.*libasan\S*: warning: .*\n", "", done.stdout)
        pattern = re.escape(expected).replace(re.escape("...\n"), r".*").replace(r"\.\.\.", ".*")
        if measured:
            pattern = re.sub(r"(\\ )*\d+", r" *\\d+", pattern)
        self.assertTrue(re.fullmatch(pattern, printed, re.S), f"$ {command}\n{done.stdout}")
        if not expected or "..." in expected:
            self.assertEqual(done.returncode, 0, f"$ {command}\n{done.stdout}")

    def profiler_obstacle(self) -> str:
        """Why the profiler cannot run here, or ""."""
        if not all(Path(program(name)).exists() for name in PROFILER):
            return "the profiler is not built"
        probe = subprocess.run([program("pmucount"), "-e", "TASK_CLOCK", "true"], text=True,
                               capture_output=True)
        refused = re.search("permission denied|without CONFIG_PERF_EVENTS", probe.stderr)
        return "perf events are forbidden or absent" if refused else ""

    def run_page(self, page: Path, obstacle: str) -> int:
        """Returns how many commands it ran."""
        count = 0
        for info, body in re.findall(r"(?ms)^```(.*?)\n(.*?)^```$", page.read_text()):
            if "title=" in info:
                self.write(info.split("title=")[1], body)
            elif info.startswith("console"):
                with self.subTest(page=page.name):
                    if obstacle and set(PROFILER) & set(body.split()):
                        self.skipTest(obstacle)
                    for command, expected in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", body):
                        self.run_example(command, expected, "measured" in info)
                        count += 1
        return count

    def test_examples(self) -> None:
        for folder in ("docs", "events", "lib"):
            (self.scratch / folder).symlink_to(SOURCE / folder)
        obstacle = self.profiler_obstacle()
        self.assertGreater(sum(self.run_page(page, obstacle) for page in PAGES), 12)

    def test_each_guide_from_an_empty_folder(self) -> None:
        self.assertTrue(GUIDES)
        for guide in GUIDES:
            self.setUp()
            self.assertGreater(self.run_page(guide, self.profiler_obstacle()), 1)

    def test_links(self) -> None:
        for page in PAGES + GUIDES:
            for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
                target = page.parent / path if path else page
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))


if __name__ == "__main__":
    main()

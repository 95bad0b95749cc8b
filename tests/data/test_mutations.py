"""Each of 50 random corruptions of events/ must fail test_guards.py.

PMUDB_TEST_SEED and PMUDB_TEST_MUTATIONS choose other corruptions, and more.
"""
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

from support import SOURCE, Case, main

SEED = int(os.environ.get("PMUDB_TEST_SEED", 1))
MUTATIONS = int(os.environ.get("PMUDB_TEST_MUTATIONS", 50))
TAG = re.compile(r'(?<!\S)(\w+):("[^"]*"|\S+)')
FORMULA = re.compile(r" = (.*)")
OPERATOR = re.compile(r"[-+*/]")
WORD = re.compile(r"#?\w+")
NUMBER = re.compile(r"\b(0x[0-9a-fA-F]+|\d+)\b")

# A file, a line's index, and the span of one value in that line.
Site = tuple[Path, int, int, int]


def find_sites(root: Path) -> dict[str, list[Site]]:
    """Every value in the tree by its kind, so that a rare kind is hit as often as a common one."""
    sites: dict[str, list[Site]] = {}
    for path in [root / "oprofile-types", *sorted(root.glob("*/*/*"))]:
        for index, line in enumerate(path.read_text().splitlines()):
            if not line or line[0] == "#":
                continue
            head, _, text = line.partition(" : ")
            keyword = re.split("[ :]", line)[0]
            spans = {f"{keyword} {tag[1]}": tag.span(2) for tag in TAG.finditer(head)}
            if formula := FORMULA.search(head):
                spans[f"{keyword} formula"] = formula.span(1)
                operator = OPERATOR.search(head, formula.start(1))
                if operator:
                    spans[f"{keyword} operator"] = operator.span()
                spans[f"{keyword} operand"] = list(WORD.finditer(head))[-1].span()
            spans[f"{keyword} line"] = (0, len(line))
            if text:
                spans[f"{keyword} text"] = (len(head) + 3, len(line))
            for kind, span in spans.items():
                sites.setdefault(f"{path.name} {kind}", []).append((path, index, *span))
    return sites


def value_at(site: Site) -> str:
    return site[0].read_text().splitlines()[site[1]][site[2]:site[3]]


def slips(value: str, rng: random.Random) -> list[str]:
    """Mistakes within one value: a wrong bit, or a lost or misplaced item."""
    found = []
    if numbers := list(NUMBER.finditer(value)):
        number = rng.choice(numbers)
        old = int(number[0], 16 if "x" in number[0] else 10)
        new = old ^ 1 << rng.randrange(old.bit_length() + 1)
        found.append(value[:number.start()] + (hex(new) if "x" in number[0] else str(new))
                     + value[number.end():])
    items = value.split(",")
    if len(items) > 1:
        del items[rng.randrange(len(items))]
        found.append(",".join(items))
    return found


def corrupt(kind: str, sites: list[Site], rng: random.Random) -> dict[Site, str]:
    """New values for one site or two: a lost line, a slip, a swap, or another line's value."""
    site = rng.choice(sites)
    if kind.endswith(" line"):
        return {site: ""}
    value = value_at(site)
    choices = [{site: slip} for slip in slips(value, rng)]
    nearby = [other for other in sites if other[0] == site[0]]
    for others in (nearby, sites):
        other = rng.choice(others)
        if value_at(other) != value:
            choices.append({site: value_at(other)})
            # Swapping the only names on two lines would just reorder them.
            if not kind.startswith("traits") or not kind.endswith(" name"):
                choices.append({site: value_at(other), other: value})
    return rng.choice(choices or [{site: "no" if value == "yes" else value + "X"}])


class Mutations(Case):
    def guards_pass(self, events: Path) -> bool:
        settings = {"PMUDB_TEST_EVENTS": str(events), "PMUDB_SHARED": str(self.scratch / "none")}
        return subprocess.run([sys.executable, Path(__file__).with_name("test_guards.py"), "-f"],
                              env=os.environ | settings, capture_output=True).returncode == 0

    def test_every_corruption_is_caught(self) -> None:
        events = Path(shutil.copytree(SOURCE / "events", self.scratch / "events"))
        self.assertTrue(self.guards_pass(events), "the guards must pass on a true copy")
        rng = random.Random(SEED)
        sites = find_sites(events)
        kinds = rng.sample(sorted(sites), len(sites))
        missed = []
        for number in range(MUTATIONS):
            kind = kinds[number % len(kinds)]
            changes = corrupt(kind, sites[kind], rng)
            originals = {site[0]: site[0].read_text() for site in changes}
            for (path, index, start, end), value in changes.items():
                lines = path.read_text().splitlines()
                lines[index] = lines[index][:start] + value + lines[index][end:]
                path.write_text("\n".join(lines) + "\n")
            if self.guards_pass(events):
                missed.append(f"{kind}: {changes}")
            for path, text in originals.items():
                path.write_text(text)
        print(f"seed {SEED}: {len(missed)} of {MUTATIONS} missed; there are {len(kinds)} kinds")
        self.assertEqual(missed, [])
        self.assertTrue(self.guards_pass(events), "the failures must have been the corruptions'")


if __name__ == "__main__":
    main()

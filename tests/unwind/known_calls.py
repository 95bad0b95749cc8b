"""The calls that calls.c can make, and the judging of stacks by them."""
import itertools
import os
import re
import unittest
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent / "calls.c"
TRUNCATED = "[truncated]"
LIBRARY = "library"
LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os"]
EVERYTHING = bool(os.environ.get("PMUDB_FULL_MATRIX"))

CALLS: dict[str, set[str]] = {
    "main": {"never_returns", LIBRARY},
    "never_returns": {"work", LIBRARY},
    "thread": {"work", LIBRARY},
    "work": {"short_calls", "sorts", "raises", "recurse", LIBRARY},
    # jumps_away leaves by a jump, after which leaf returns straight here.
    "short_calls": {"shrink_wrapped", "with_alloca", "aligned_frame", "switches", "jumps_away",
                    "leaf", "large_frame", "uses_library", "floating", LIBRARY},
    "shrink_wrapped": {"leaf"},
    "with_alloca": {"touch", "many_registers"},
    "aligned_frame": {"touch"},
    "large_frame": {"touch"},
    "touch": {"leaf"},
    "many_registers": {"leaf_with_frame"},
    "switches": {"leaf", "leaf_with_frame"},
    "jumps_away": {"leaf", "leaf_with_frame"},
    "floating": {"leaf", LIBRARY},
    "sorts": {LIBRARY},
    "uses_library": {LIBRARY},
    "raises": {LIBRARY},
    "recurse": {"recurse", "leaf"},
    "handler": {"leaf"},
    "informed_handler": {"leaf"},
    "compare": set(),
    "leaf": set(),
    "leaf_with_frame": set(),
}
CALLED_BACK: dict[str, set[str | None]] = {
    "compare": {"sorts"}, "main": {None}, "thread": {None},
    "handler": {"raises", "informed_handler"}, "informed_handler": {*CALLS, None}}
# What compilers call for their own ends, from any function.
HELPERS = re.compile(r"_(save|rest)[gf]pr|__x86\.get_pc_thunk|__mips16_|__(call|fn)_stub|OUTLINED_")

Stacks = Counter[tuple[str, ...]]


def from_folded(text: str) -> Stacks:
    """Outermost first, without the name of the process."""
    stacks: Stacks = Counter()
    for line in text.splitlines():
        frames, count = line.rsplit(" ", 1)
        names = frames.split(";")
        if names[-1] != "[unsampled]":
            stacks[tuple(names if names[0] == TRUNCATED else names[1:])] += int(count)
    return stacks


def is_possible(stack: tuple[str, ...], depth: int) -> bool:
    whole = stack[0] != TRUNCATED
    names = [name.lstrip(".").split(".")[0] for name in stack[not whole:]
             if not HELPERS.search(name)]
    names = [name if name in CALLS else LIBRARY for name in names]
    last_own = None
    for index, (caller, callee) in enumerate(itertools.pairwise(names)):
        if caller != LIBRARY:
            last_own = caller
            # A signal's trampoline counts as the library's.
            if callee not in CALLS[caller] and not (
                    callee == LIBRARY and is_signal(stack, names[index + 1:])):
                return False
        elif callee != LIBRARY and last_own not in CALLED_BACK.get(callee, ()) and (
                whole or last_own or callee not in CALLED_BACK):
            return False
    if whole and "recurse" in names and names[-1] == "leaf" and names.count("recurse") != depth:
        return False
    return not whole or not names or names[0] == LIBRARY


def is_signal(stack: tuple[str, ...], rest: list[str]) -> bool:
    return rest[1:2] == ["informed_handler"] or (len(rest) == 1 and bool(
        re.search("restore|sigreturn|sigtramp|trampolines|vdso|libc", stack[-1])))


@dataclass
class Build:
    compiler: str  # With the options that choose the target.
    options: str

    def __str__(self) -> str:
        return f"{self.compiler} {self.options}"

    def command(self, program: Path, *sources: object) -> list[str]:
        return [*str(self).split(), "-D_GNU_SOURCE", "-pthread", str(PROGRAM),
                *map(str, sources), "-o", str(program)]


def matrix(*compilers: str, share: int) -> list[Build]:
    """Each compiler at each level, static and dynamic; unless all are asked for, one in @share."""
    builds = [Build(compiler, f"{level}{link}") for compiler in compilers
              for link in ("", " -static") for level in LEVELS]
    return builds if EVERYTHING else builds[2::share]


def judge(case: unittest.TestCase, title: object, stacks: Stacks, depth: int = 1000) -> None:
    total = stacks.total()
    cut = Counter({stack: count for stack, count in stacks.items() if stack[0] == TRUNCATED})
    wrong = Counter({stack: count for stack, count in stacks.items()
                     if not is_possible(stack, depth)})
    print(f"{title}: {total} stacks, {cut.total()} truncated, {wrong.total()} impossible",
          flush=True)

    def worst(some: Stacks) -> str:
        return "\n".join(f"{count} " + re.sub("(recurse;){3,}", "recurse...;", ";".join(stack))
                         for stack, count in some.most_common(8))

    if wrong:
        print(worst(wrong))
    case.assertLess(wrong.total(), total / 1000, worst(wrong))
    case.assertLessEqual(cut.total(), total / 100, worst(cut))
    seen = {name.lstrip(".") for stack in stacks if stack[0] != TRUNCATED for name in stack}
    case.assertLessEqual({"main", "thread", "recurse", "compare", "with_alloca", "large_frame"},
                         seen)
    case.assertTrue(seen & {"handler", "informed_handler"})

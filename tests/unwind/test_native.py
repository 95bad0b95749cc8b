"""pmud -g on this machine, over a program whose possible calls are known."""
import os
import platform
import shutil
import unittest
from typing import Any

from known_calls import (EVERYTHING, TRUNCATED, Build, Stacks, from_folded, is_possible, judge,
                         matrix)
from profiling import AS_NOBODY, ProfilerCase, needs_other_user, needs_perf_events
from real_programs import whole_share
from support import main

EVENT = "CPU_CLOCK:250000"
MILLISECONDS = 1500 if EVERYTHING else 800
NO_TABLES = "-fno-asynchronous-unwind-tables -fno-unwind-tables"

needs_x86 = unittest.skipUnless(platform.machine() == "x86_64", "it needs x86-64")


class Judge(unittest.TestCase):
    def test_wrong_stacks_are_noticed(self) -> None:
        start = "_start;__libc_start_main;main;never_returns;work;"
        self.assertTrue(is_possible(tuple(f"{start}sorts;qsort;compare".split(";")), 2))
        for stack in (f"{start}leaf", f"{start}sorts;compare", f"{start}raises;raise;compare",
                      f"{start}recurse;leaf", f"{start}short_calls;switches;switches",
                      f"{start}short_calls;switches;qsort", "work;sorts", "_start;work",
                      f"{TRUNCATED};with_alloca;leaf"):
            self.assertFalse(is_possible(tuple(stack.split(";")), 2), stack)


@needs_perf_events
class Native(ProfilerCase):
    def build(self, build: Build) -> None:
        if not shutil.which(build.compiler):
            self.skipTest(f"it needs {build.compiler}")
        self.call(*build.command(self.scratch / "calls"))

    def record_calls(self, pmud: object = None, **options: Any) -> Stacks:
        shutil.rmtree(self.store, ignore_errors=True)
        command = self.pmud("-g", "--", self.scratch / "calls", MILLISECONDS, 1000,
                            event=f"{EVENT}:0:0:1")
        self.call(pmud or command[0], *command[1:], **options)
        return from_folded(self.folded())

    def check(self, *builds: Build) -> None:
        for build in builds:
            with self.subTest(str(build)):
                self.build(build)
                judge(self, build, self.record_calls())

    def test_each_compiler_level_and_linkage(self) -> None:
        self.check(*matrix("gcc", "clang", share=3))

    def test_frame_pointers_and_hardening(self) -> None:
        self.check(Build("gcc", "-O2 -fno-omit-frame-pointer"),
                   Build("gcc", "-O2 -fstack-clash-protection -fstack-protector-all -fno-plt"))

    def test_debug_frame(self) -> None:
        self.check(Build("gcc", f"-O2 -g -gz {NO_TABLES}"))

    def test_debug_frame_in_a_separate_file(self) -> None:
        self.build(Build("gcc", f"-O2 -g {NO_TABLES}"))
        self.call("objcopy", "--only-keep-debug", "calls", "calls.debug", cwd=self.scratch)
        self.call("objcopy", "--strip-debug", "--add-gnu-debuglink=calls.debug", "calls",
                  cwd=self.scratch)
        judge(self, "a separate debug file", self.record_calls())

    def test_frame_pointers_alone(self) -> None:
        self.check(Build("clang", f"-O1 -fno-omit-frame-pointer {NO_TABLES}"))

    def test_no_caller_is_invented_without_tables_or_frame_pointers(self) -> None:
        self.build(Build("gcc", f"-O2 -fomit-frame-pointer {NO_TABLES}"))
        stacks = self.record_calls()
        wrong = {stack: count for stack, count in stacks.items() if not is_possible(stack, 1000)}
        self.assertLess(sum(wrong.values()), stacks.total() / 1000, wrong)

    @needs_x86
    def test_32_bit_task(self) -> None:
        self.build(Build("i686-linux-gnu-gcc", "-O2 -static"))
        stacks = self.record_calls()
        # glibc's table leaves out a push in this function.
        del stacks[TRUNCATED, "memcpy"]
        judge(self, "a 32-bit task", stacks)

    @needs_other_user
    def test_an_ordinary_user(self) -> None:
        for build in matrix("gcc", "clang", share=20):
            self.build(build)
            os.chmod(self.scratch / "calls", 0o755)
            stacks = self.record_calls(self.open_to_nobody("pmud"), **AS_NOBODY)
            judge(self, f"{build}, as a user", stacks)

    def test_a_buffer_that_is_never_written(self) -> None:
        source = self.write("buffer.c", """#include <time.h>
            void spin(volatile char *byte) { for (int i = 0; i < 1000000; i++) ++*byte; }
            void reserve(void) { char buffer[50000]; while (clock() < 2000000) spin(buffer); }
            int main(void) { reserve(); }""")
        self.call("gcc", "-fno-stack-clash-protection", source, "-o", self.scratch / "buffer")
        self.record("-g", "--", self.scratch / "buffer")
        stacks = from_folded(self.folded())
        self.assertGreater(whole_share(stacks), 0.8)

    def test_a_stack_deeper_than_the_copy_is_marked(self) -> None:
        self.build(Build("gcc", "-O2"))
        self.record("-g", "--", self.scratch / "calls", 500, 20000)
        stacks = from_folded(self.folded())
        deepest = [stack for stack in stacks if stack[-2:] == ("recurse", "leaf")]
        self.assertEqual({stack[0] for stack in deepest}, {TRUNCATED})


if __name__ == "__main__":
    main()

"""Which files give names, and which must not."""
import os
import platform

from made import BASE, CODE, ID, KERNEL, POWER64, Board, StreamCase, boards
from support import main

KERNEL_BASE = 0x80000000


class Files(StreamCase):
    def ran(self, board: Board, *options: object, path: str = "/bin/app") -> str:
        return self.load(board.file(board.start(path), board.sample(CODE)), *options)

    def test_the_user_is_believed_about_a_file_without_a_build_id(self) -> None:
        for board in boards():
            self.ran(board, "--elf", self.write("app.unstripped", board.program()))
            self.assertEqual(self.named(), {"first": 1})

    def test_a_file_that_visibly_did_not_run_is_refused(self) -> None:
        board = Board(build_ids={"/bin/app": ID})
        for wrong, cause in [(board.program(build_id=ID[::-1]), "build id"),
                             (board.program(machine=POWER64), "architecture"),
                             (Board(">").program(), "architecture"),
                             (board.program(size=0x2800), "size"),
                             (board.program(size=0x1000), "size"),
                             (board.program(base=BASE - 0x1000), "addresses")]:
            self.write("root/bin/app", wrong)
            self.assertRegex(self.ran(board), f"not the app that ran.*{cause}")
            self.assertEqual(self.named(), {})

    def test_a_build_id_finds_a_file_of_any_name(self) -> None:
        for known in (ID, ID[:8]):
            for streamed in (known, known.ljust(20, b"\0")):
                board = Board(build_ids={"/bin/app": streamed})
                self.ran(board, "--elf", self.write("other", board.program(build_id=known)))
                self.assertEqual(self.named(), {"first": 1})

    def test_a_file_that_is_not_used_is_told(self) -> None:
        self.assertIn("other was not used",
                      self.ran(Board(), "--elf", self.write("other", Board().program())))

    def test_links_are_followed_inside_the_sysroot(self) -> None:
        board = Board()
        self.write("root/usr/lib/real", board.program())
        os.symlink("/usr/lib", self.scratch / "root/bin")
        os.symlink("../../../../bin/./real", self.scratch / "root/usr/lib/app")
        self.ran(board)
        self.assertEqual(self.named(), {"first": 1})

    def test_no_path_leads_outside_the_sysroot(self) -> None:
        board = Board()
        outside = self.write("outside", board.program())
        root = self.write("root/bin/other", "").parent.parent
        for name, target in {"absolute": str(outside), "relative": "../outside", "up": "..",
                             "loop": "loop"}.items():
            os.symlink(target, root / name)
        os.mkfifo(root / "fifo")
        for path in ("/../outside", "/bin/../../outside", "../outside", str(outside), "/absolute",
                     "/relative", "/up/outside", "/loop", "/fifo", "/" + "a/" * 2040):
            self.ran(board, path=path)
            self.assertEqual(self.named(), {}, path)

    def test_our_files_are_not_another_machines(self) -> None:
        ours = platform.uname()
        for board in (Board(), Board(facts={}),
                      Board(facts={3: ours.node, 4: ours.release, 6: ours.machine})):
            self.ran(board, path=str(self.write("app", board.program())))
            self.assertEqual(self.named(), {})

    def test_generated_code_is_named_from_the_sysroots_map(self) -> None:
        self.write("root/tmp/perf-7.map", f"{CODE:x} 10 compiled\n")
        self.ran(Board(), path="//anon")
        self.assertEqual(self.named(), {"compiled": 1})

    def in_kernel(self, board: Board, *options: object, at: int = KERNEL_BASE + 0x1000,
                  size: int = 0x300) -> str:
        return self.load(board.file(board.mmap(-1, "[kernel.kallsyms]_text", 0, at, size, at),
                                    board.sample(at + 0x210, mode=KERNEL)), *options)

    def test_our_kernel_is_not_another_machines(self) -> None:
        with open("/proc/kallsyms") as names:
            at = next((int(line.split()[0], 16) for line in names if line.endswith(" _text\n")), 0)
        ours = platform.uname()
        for board in (Board(wide=True), Board(wide=True, facts={}),
                      Board(wide=True, facts={3: ours.node, 4: ours.release, 6: ours.machine},
                            build_ids={"[kernel.kallsyms]": ID})):
            self.in_kernel(board, at=at or KERNEL_BASE, size=1 << 24)
            self.assertEqual(self.named(), {})

    def test_a_vmlinux_names_a_kernel_that_has_moved(self) -> None:
        names = ["_text", "_stext", "schedule", "_etext"]
        board = Board(build_ids={"[kernel.kallsyms]": ID})
        right = self.write("vmlinux", board.program(names, ID, base=KERNEL_BASE))
        self.in_kernel(board, "--elf", right, at=KERNEL_BASE + 0x201000)
        self.assertEqual(self.named(), {"schedule": 1})
        wrong = self.write("vmlinux", board.program(names, ID[::-1], base=KERNEL_BASE))
        self.assertIn("not the kernel that ran", self.in_kernel(board, "--elf", wrong))
        self.assertEqual(self.named(), {})

    def test_kallsyms_in_the_sysroot_must_be_of_that_boot(self) -> None:
        self.write("root/proc/kallsyms", "80001000 T _text\n80001100 T _stext\n"
                                         "80001200 t schedule\n80001300 T _etext\n")
        self.in_kernel(Board())
        self.assertEqual(self.named(), {"schedule": 1})
        self.assertIn("another address", self.in_kernel(Board(), at=KERNEL_BASE + 0x1080))
        self.assertEqual(self.named(), {})
        self.write("root/proc/kallsyms", "00000000 T _text\n00000000 T _stext\n")
        self.assertIn("which root can read", self.in_kernel(Board()))

    def test_each_address_gets_its_name_from_a_copy_of_kallsyms(self) -> None:
        lines = ["80001000 T _text", "80001100 T _stext", "80001100 T same_as_stext"]
        for n in range(1, 40):
            at = 0x80001100 + 0x100 * n
            lines += [f"{at:x} r table{n}", f"{at:x} t f{n}{n * '_'}", f"{at:x} T alias{n}",
                      f"{at + 0x40:x} t $x", f"{at + 0x80:x} d data{n}"][:2 + n % 4]
        expected = {f"f{n}{n * '_'}": 3 for n in range(1, 40)} | {"_stext": 3}
        board = Board()
        stream = board.file(board.mmap(-1, "[kernel.kallsyms]_text", 0, 0x80001000, 1 << 16,
                                       0x80001000),
                            *(board.sample(0x80001100 + 0x100 * n + offset, mode=KERNEL)
                              for n in range(39, -1, -1) for offset in (0xff, 0, 0x90)),
                            board.sample(0x80003900, mode=KERNEL))
        # Without _etext, or as a console shows it, it is read from its start.
        for last, newline in ("_etext", "\n"), ("last", "\n"), ("_etext", "\r\n"):
            self.write("root/proc/kallsyms", newline.join(
                [*lines, f"80003900 T {last}", "70000000 t in_module\t[module]"]))
            self.load(stream)
            self.assertEqual(self.named(), expected)


if __name__ == "__main__":
    main()

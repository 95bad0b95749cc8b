"""What every program's -o does to the files that are there."""
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any

from support import BUILD, Case, main, needs_root

OLD = "the old text\n"
NOBODY = 65534


class OutputFile(Case):
    def setUp(self) -> None:
        super().setUp()
        self.scratch.chmod(0o755)
        self.program = shutil.copy(BUILD / "tests/base/write_outputs", self.scratch)
        self.folder = self.scratch / "folder"
        self.old = self.write("folder/old", OLD)

    def output(self, *paths: object, protect: object = "", **options: Any) -> str:
        return self.call(self.program, protect, *paths, input="", cwd=self.folder, **options).stderr

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def test_a_descriptor_is_written_where_it_stands(self) -> None:
        for name in ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"):
            for mode in (">", ">>"):
                self.old.write_text(OLD)
                self.call("sh", "-c", f'{{ echo a; "$0" "" {name}; echo b; }} {mode} old',
                          self.program, input="", cwd=self.folder)
                self.assertEqual(self.old.read_text(), OLD * (mode == ">>") + "a\nnew\nb\n")

    def test_another_process_s_descriptor_is_appended_to(self) -> None:
        with open(self.old, "a") as log:
            self.output(f"/proc/{os.getpid()}/fd/{log.fileno()}")
        self.assertEqual(self.old.read_text(), OLD + "new\n")

    def test_links_stay_links(self) -> None:
        (self.folder / "dangling").symlink_to("made")
        (self.folder / "soft").symlink_to(self.old)
        (self.folder / "hard").hardlink_to(self.old)
        self.output("dangling", "soft")
        self.assertEqual(self.names(), ["dangling", "hard", "made", "old", "soft"])
        self.assertTrue((self.folder / "dangling").is_symlink())
        self.assertTrue((self.folder / "soft").is_symlink())
        self.assertEqual({path.read_text() for path in self.folder.iterdir()}, {"new\n"})

    def test_a_loop_of_links_is_refused(self) -> None:
        (self.folder / "loop").symlink_to("loop")
        self.assertIn("symbolic links", self.output("loop", status=2))

    def test_a_write_protected_file_stays(self) -> None:
        self.old.chmod(0o444)
        self.assertIn("cannot write old: Permission denied", self.output("old", status=2))
        self.assertEqual(self.old.read_text(), OLD)

    def test_an_input_is_refused_under_any_name(self) -> None:
        (self.folder / "soft").symlink_to("old")
        (self.folder / "hard").hardlink_to(self.old)
        for name in ("old", "../folder/old", "soft", "hard"):
            self.assertIn("part of the input", self.output(name, protect=self.old, status=2))
        self.assertEqual(self.old.read_text(), OLD)
        self.output("./absent", protect=self.folder / "absent", status=2)

    @needs_root
    def test_the_owner_and_mode_stay(self) -> None:
        self.folder.chmod(0o777)
        for owner, mode, user in ((NOBODY, 0o600, 0), (0, 0o666, NOBODY)):
            self.old.write_text(OLD)
            os.chown(self.old, owner, owner)
            self.old.chmod(mode)
            self.output("old", user=user, group=user, extra_groups=[])
            status = self.old.stat()
            self.assertEqual((status.st_uid, status.st_gid, status.st_mode & 0o777),
                             (owner, owner, mode))
            self.assertEqual((self.old.read_text(), self.names()), ("new\n", ["old"]))

    @needs_root
    def test_a_writable_file_in_a_closed_folder(self) -> None:
        self.old.chmod(0o666)
        self.output("old", user=NOBODY)
        self.assertEqual(self.old.read_text(), "new\n")

    def test_a_signal_leaves_nothing(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            with subprocess.Popen([self.program, "", "old", "a/b/new"], cwd=self.folder, text=True,
                                  stdin=subprocess.PIPE, stderr=subprocess.PIPE,
                                  preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as run:
                assert run.stderr
                self.assertEqual(run.stderr.readline(), "written\n")
                run.send_signal(number)
                self.assertEqual(run.wait(), -number)
            self.assertEqual((self.old.read_text(), self.names()), (OLD, ["old"]))

    def test_a_failure_leaves_nothing(self) -> None:
        self.output("old", "a/new", "old/impossible", status=2)
        self.assertEqual((self.old.read_text(), self.names()), (OLD, ["old"]))

    def test_more_files_than_descriptors_and_the_longest_name(self) -> None:
        paths = [Path(f"many/{number}") for number in range(100)] + [Path("n" * 255)]
        self.output(*paths, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (20, 20)))
        self.assertEqual({(self.folder / path).read_text() for path in paths}, {"new\n"})


if __name__ == "__main__":
    main()

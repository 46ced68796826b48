"""What --fix must keep of a file, and what lint must say about one that it cannot read."""

import os
import shutil
import signal
import struct
import subprocess
import sys
import unittest

from scripted_driver import COMPILER
from support import EMULATOR, TOOL, Case, program, run

BAD = 'cmake "-DCMAKE_CUDA_ARCHITECTURES=80-real;90a-real;90a-virtual" .\n'
FIXED = BAD.replace("90a-virtual", "90-virtual")
ACCESS_LIST = "system.posix_acl_access"
OWNER, MEMBER, GROUP = 61001, 61002, 61003

# Runs a command at the moment when the new text has been written beside the file.
INTERRUPTER = """
#include <stdlib.h>
int fsync(int descriptor) {
    (void)descriptor;
    unsetenv("LD_PRELOAD");
    return system(getenv("MEANWHILE"));
}
"""


def access_list(user):
    """The kernel's form of u::rw,u:USER:rw,g::r,m::rw,o::r."""
    entries = [(1, 6, -1), (2, 6, user), (4, 4, -1), (0x10, 6, -1), (0x20, 4, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


@unittest.skipUnless(sys.platform == "linux", "needs Linux files")
class OnLinux(Case):
    def setUp(self):
        super().setUp()
        self.need_full_build()
        self.need_posix("owners, links and signals")
        self.script = self.write("project/a.sh", BAD)
        self.project = self.script.parent

    def lint(self, *options, **settings):
        return self.tool("lint", *options, cwd=self.project, **settings)

    def lint_as_user(self, *options):
        """Root may read and own anything, so root runs the tool as somebody else."""
        self.folder.chmod(0o755)
        user = {"user": MEMBER, "group": MEMBER, "extra_groups": [GROUP]}
        return subprocess.run(
            [*EMULATOR, shutil.copy(TOOL, self.folder / "tool"), "lint", *options],
            cwd=self.project,
            capture_output=True,
            text=True,
            env={**os.environ, "HOME": str(self.folder)},
            **(user if os.getuid() == 0 else {}),
        )

    def assert_left_alone(self, text=BAD):
        self.assertEqual(self.script.read_text(), text)
        self.assertEqual(os.listdir(self.project), ["a.sh"])

    def meanwhile(self, command):
        library = self.folder / "interrupter.so"
        source = self.write("i.c", INTERRUPTER)
        run(program(COMPILER), "-x", "c", "-shared", "-fPIC", "-o", library, source)
        options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        preload = {"QEMU_SET_ENV": f"LD_PRELOAD={library}"} if EMULATOR else {"LD_PRELOAD": library}
        return {**preload, "MEANWHILE": command, "ASAN_OPTIONS": options}

    def test_a_file_keeps_its_owner_or_is_left_alone(self):
        if os.getuid() != 0:
            self.skipTest("only root can make another user's file")
        for path, mode in (self.project, 0o775), (self.script, 0o660):
            os.chown(path, OWNER, GROUP)
            path.chmod(mode)
        result = self.lint_as_user("--fix")
        self.assertEqual(result.returncode, 2)
        self.assertIn("its owner and group cannot be kept", result.stderr)
        self.assertIn("specific-ptx-tail", result.stdout)
        self.assert_left_alone()
        self.lint("--fix")
        self.assert_left_alone(FIXED)
        self.assertEqual((self.script.stat().st_uid, self.script.stat().st_gid), (OWNER, GROUP))

    def test_access_lists_and_attributes_stay(self):
        other = self.write("project/b.sh", BAD)
        os.setxattr(self.script, ACCESS_LIST, access_list(MEMBER))
        os.setxattr(self.script, "user.colour", b"green")
        os.setxattr(self.project, "system.posix_acl_default", access_list(OWNER))
        self.lint("--fix")
        self.assertEqual((self.script.read_text(), other.read_text()), (FIXED, FIXED))
        self.assertEqual(os.getxattr(self.script, ACCESS_LIST), access_list(MEMBER))
        self.assertEqual(os.getxattr(self.script, "user.colour"), b"green")
        self.assertNotIn(ACCESS_LIST, os.listxattr(other))

    def test_hard_links_are_not_split(self):
        os.link(self.script, self.folder / "twin")
        self.assertIn("other hard links", self.lint("--fix", code=2).stderr)
        self.assert_left_alone()
        self.assertEqual(self.script.stat().st_nlink, 2)

    def test_an_edit_made_meanwhile_stays(self):
        result = self.lint("--fix", env=self.meanwhile("sed -i s/cmake/CMAKE/ a.sh"), code=2)
        self.assertIn("has changed since it was read", result.stderr)
        self.assert_left_alone(BAD.replace("cmake", "CMAKE"))

    def test_a_signal_leaves_no_temporary_file(self):
        self.lint("--fix", env=self.meanwhile("kill -TERM $PPID"), code=-signal.SIGTERM)
        self.assert_left_alone(FIXED)

    def test_what_cannot_be_read_is_reported_after_the_rest(self):
        closed = [self.write(f"project/{name}/b.sh", BAD).parent for name in ("shut", "listed")]
        self.write("project/secret.sh", BAD).chmod(0)
        (self.project / "dangling.sh").symlink_to("nowhere")
        for with_git in False, True:
            if with_git:
                run(program("git"), "init", "-q", cwd=self.project)
                run("git", "add", "a.sh", "listed", cwd=self.project)
                self.write(".gitconfig", "[safe]\ndirectory = *\n")
            closed[0].chmod(0)
            closed[1].chmod(0o444)
            result = self.lint_as_user()
            for folder in closed:
                folder.chmod(0o755)
            with self.subTest(with_git=with_git):
                self.assertEqual(result.returncode, 2)
                self.assertIn("a.sh:1:35: error", result.stdout)
                for name in "shut", "listed", "secret.sh", "dangling.sh":
                    self.assertRegex(result.stderr, rf"(?m)^{name}\S*: error: ")

    def test_a_link_out_of_the_project_is_read_and_not_fixed(self):
        outside = self.script.rename(self.folder / "outside.sh")
        self.script.symlink_to(outside)
        self.assertIn("a.sh:1:35: error", self.lint("--fix", code=1).stdout)
        self.assertEqual(outside.read_text(), BAD)

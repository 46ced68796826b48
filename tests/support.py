"""What the Python tests share: the tool under test, a scratch folder, and outside programs."""

import csv
import functools
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("ARCHPOLICY_BUILD", ROOT / "build"))
TOOL = os.environ.get("ARCHPOLICY_TOOL", str(BUILD / "archpolicy"))
MINIMAL_TOOL = os.environ.get("ARCHPOLICY_MINIMAL_TOOL", str(BUILD / "tests/archpolicy_minimal"))
# A command that starts the tool when it was built for another system: wine, qemu-aarch64.
EMULATOR = shlex.split(os.environ.get("ARCHPOLICY_EMULATOR", ""))
WINDOWS = TOOL.endswith(".exe")
MATRIX_TOOLKITS = ["12.4", "12.8", "12.9", "13.0", "13.5"]
LEFT_OUT = "left out by --quick"


def not_quick():
    """Leaves the calling test out of `scripts/test --quick`."""
    if os.environ.get("ARCHPOLICY_QUICK"):
        raise unittest.SkipTest(LEFT_OUT)


def run(*command, code=0, env=None, cwd=None, stdin=None, timeout=900):
    """Runs a command and asserts its exit code, unless that is None. A None in env unsets."""
    merged = {**os.environ, **(env or {})}
    result = subprocess.run(
        [str(word) for word in command],
        env={name: str(value) for name, value in merged.items() if value is not None},
        cwd=cwd,
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=timeout,
    )
    if code is not None and result.returncode != code:
        raise AssertionError(
            f"{shlex.join(result.args)[:2000]}\nexited {result.returncode}, not {code}\n"
            f"{result.stdout[-6000:]}\n{result.stderr[-6000:]}"
        )
    return result


def program(name):
    """A program on PATH. Skips the test without it."""
    if name not in ("bash", "cc", "git", "groff", "make", "zstd"):
        not_quick()
    path = shutil.which(name)
    if not path:
        raise unittest.SkipTest(f"{name} is not on PATH")
    return path


@functools.cache
def provided(*tool):
    """The prefix of a tool from scripts/provide. Skips the test if it cannot be installed."""
    not_quick()
    result = run(ROOT / "scripts/provide", *tool, code=None)
    if result.returncode:
        raise unittest.SkipTest(f"cannot install {' '.join(tool)}: {result.stderr[-300:]}")
    return Path(result.stdout.strip())


def archives():
    """The folder of the full build's pinned sources."""
    return Path(os.environ.get("ARCHPOLICY_ARCHIVES") or provided("archives"))


def cases(name):
    """The rows of a table in tests/cases."""
    with open(ROOT / "tests/cases" / name, newline="") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def rules(report, severity=None):
    """The sorted rule names of a JSON report's findings."""
    return sorted({f["rule"] for f in report["findings"] if severity in (None, f["severity"])})


def statuses(report):
    """Capability to status, for anything with a "gpus" key."""
    return {gpu["cc"]: gpu["status"] for gpu in report["gpus"]}


class Case(unittest.TestCase):
    """A test with a scratch folder, self.folder, in which the tool runs."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="archpolicy-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def tool(self, *arguments, minimal=False, **options):
        options.setdefault("cwd", self.folder)
        if any(re.match("--(nvcc|clang)(=|$)", str(word)) for word in arguments):
            self.need_posix("programs")
        return run(*EMULATOR, MINIMAL_TOOL if minimal else TOOL, *arguments, **options)

    def report(self, *arguments, **options):
        report = json.loads(self.tool(*arguments, "--json", **options).stdout)
        self.assertEqual(report["schema"], 1)
        return report

    def need_posix(self, what):
        """Wine hides links, owners and terminals from the tool, and cannot run Linux programs."""
        if WINDOWS:
            self.skipTest(f"needs POSIX {what}")

    def need_full_build(self):
        if "full" not in self.tool("--version").stdout:
            self.skipTest("needs the full build")

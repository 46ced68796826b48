"""Runs every file of cases/. Its README.md has the format."""

import re
import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from cmake_project import KERNEL, RECORD, ProjectCase
from support import ROOT, Case

FOLDER = Path(__file__).resolve().parent / "cases"
ABOUT_OUTPUT = ("fails", "says", "says once", "never says", "matches")
ABOUT_TARGET = ("list", "images", "flag")


@dataclass
class Configure:
    """One run of cmake, the files that are written before it, and what is expected of it."""

    line: int
    arguments: list
    files: dict
    environment: dict = field(default_factory=dict)
    expected: list = field(default_factory=list)  # of (key, target or None, value)


def read_line(line, configure):
    key, _, value = line.partition(": ")
    word, _, target = key.partition(" of ")
    if not value.strip():
        raise ValueError("expected KEY: VALUE")
    if key == "environment" and "=" in value:
        configure.environment.update([value.split("=", 1)])
    elif key in ABOUT_OUTPUT:
        configure.expected.append((key, None, value))
    elif word in ABOUT_TARGET and target:
        configure.expected.append((word, target, value))
    else:
        raise ValueError(f"unknown key or wrong value in '{line}'")


def read_case(text):
    """The configures of a case. Raises ValueError if the case is malformed."""
    configures, files, name = [], {}, None
    for number, line in enumerate(text.splitlines(), 1):
        try:
            if re.fullmatch(r"--- \S+", line):
                name = line[4:]
                files[name] = ""
            elif re.fullmatch(r"=== configure( .*)?", line):
                configures.append(Configure(number, shlex.split(line)[2:], files))
                files, name = {}, None
            elif line.startswith(("---", "===")):
                raise ValueError("expected '--- PATH' or '=== configure ARGUMENTS'")
            elif re.match(rf"({'|'.join(ABOUT_OUTPUT)}|\w+ of \S+):", line) and (
                name or not configures
            ):
                raise ValueError("an expectation must follow '=== configure'")
            elif name:
                files[name] += line + "\n"
            elif configures and line and not line.startswith("#"):
                read_line(line, configures[-1])
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    if files:
        raise ValueError("no configure follows the last file")
    if not any(configure.expected for configure in configures):
        raise ValueError("the case expects nothing")
    if "CMakeLists.txt" not in configures[0].files:
        raise ValueError("the first configure has no CMakeLists.txt")
    return configures


class _DataCase(ProjectCase):
    builds = False

    def run_case(self, text):
        configures = read_case(text)
        listed = {target for c in configures for key, target, _ in c.expected if key == "list"}
        recorder = RECORD + "".join(f"if(TARGET {t})\nrecord({t})\nendif()\n" for t in listed)
        self.write("source/kernel.cu", KERNEL)
        for configure in configures:
            for name, content in configure.files.items():
                self.write(f"source/{name}", content + recorder * (name == "CMakeLists.txt"))
            fails = any(key == "fails" for key, _, _ in configure.expected)
            output = self.configure(
                f"-DCMAKE_MODULE_PATH={ROOT}/cmake",
                *(word.replace("<source>", str(self.source)) for word in configure.arguments),
                env=configure.environment,
                code=int(fails),
            )
            for key, target, value in configure.expected:
                self.check(key, target, value, output, f"the configure of line {configure.line}")

    def check(self, key, target, value, output, place):
        if key in ("fails", "says"):
            self.assertIn(value, output, place)
        elif key == "says once":
            self.assertEqual(output.count(value), 1, f"{place}: {output}")
        elif key == "never says":
            self.assertNotIn(value, output, place)
        elif key == "matches":
            self.assertRegex(output, value, place)
        elif key == "list":
            self.assertEqual(self.final_list(target), value, place)
        elif key == "images":
            self.assertEqual(self.compiled(target), sorted(value.split()), place)
        else:
            self.assertIn(value, shlex.split(self.compile_command(target)), place)


class Files(_DataCase):
    """Has a method for each file: test_guarded_default for guarded-default.case."""


def add_method(path):
    def method(self):
        self.assertEqual(path.suffix, ".case", f"{path.name} would never be run")
        self.run_case(path.read_text(encoding="utf-8"))

    setattr(Files, "test_" + path.name.removesuffix(".case").replace("-", "_"), method)


for path in FOLDER.iterdir():
    if path.name != "README.md" and not path.name.startswith("."):
        add_method(path)


class Runner(_DataCase):
    def test_the_readmes_case_passes_and_each_wrong_expectation_fails(self):
        (case,) = re.findall(r"```text\n(.*?)```", (FOLDER / "README.md").read_text(), re.S)
        self.run_case(case)
        shutil.rmtree(self.build_folder)
        for line in [
            "fails: ArchPolicy",
            "says: no such words",
            "says once: done",
            "never says: ArchPolicy",
            "matches: ^no such words",
            "list of kernels: 80-real",
            "images of kernels: sm_80",
            "flag of kernels: -arch=sm_80",
        ]:
            with self.subTest(line), self.assertRaises(AssertionError):
                self.run_case(f"{case.partition('===')[0]}=== configure\n{line}\n")


class Malformed(Case):
    def test_each_is_refused(self):
        start = "--- CMakeLists.txt\nproject(app NONE)\n"
        for text, words in {
            "": "expects nothing",
            f"{start}=== configure\n": "expects nothing",
            f"{start}=== configur\nsays: a\n": "line 3: expected",
            f"{start}says: a\n=== configure\nsays: b\n": "line 3: an expectation must follow",
            f"{start}=== configure\nsay: a\n": "line 4: unknown key",
            f"{start}=== configure\nfails:\n": "line 4: expected KEY: VALUE",
            f"{start}=== configure\nlist: 80\n": "line 4: unknown key",
            f"{start}=== configure\nenvironment: CUDAARCHS\n": "line 4: unknown key or wrong value",
            f"{start}=== configure '\nsays: a\n": "line 3: No closing quotation",
            f"{start}=== configure\nsays: a\n{start}": "no configure follows",
            "=== configure\nsays: a\n": "no CMakeLists.txt",
        }.items():
            with self.subTest(text), self.assertRaisesRegex(ValueError, words):
                read_case(text)

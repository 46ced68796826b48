"""Runs a page's examples from top to bottom, in a folder of the page's own."""

import json
import os
import platform
import re
import sys
from pathlib import Path

import samples
from cmake_project import KERNEL, UNTESTED
from pages import JUDGED, blocks, commands, shows
from support import ROOT, TOOL, Case, program, rules, run

# What a CMake snippet may take for granted, unless it has its own.
MODULE = "include(ArchPolicy)\n"
PROJECT = "project(app CUDA)\nadd_library(kernels SHARED kernels.cu)\n"
SCRIPTS = {"sh": "build.sh", "cmake": "CMakeLists.txt", "dockerfile": "Dockerfile"}


class PageCase(Case):
    """Has a method run_KIND for each kind of block."""

    def setUp(self):
        super().setUp()
        self.need_full_build()
        if platform.machine() != "x86_64":
            self.skipTest("the manual shows what an x86-64 machine gives")
        program("cmake")
        self.root = self.folder
        (self.root / "bin").mkdir()
        (self.root / "bin/archpolicy").symlink_to(Path(TOOL).resolve())
        # As a reader has it: the tool on PATH, and a module that find_package finds.
        module = ROOT / "cmake/ArchPolicy.cmake"
        self.write(
            "lib/cmake/ArchPolicy/ArchPolicyConfig.cmake",
            f'set(ARCHPOLICY_EXECUTABLE "{TOOL}" CACHE FILEPATH "")\ninclude("{module}")\n',
        )
        self.env = {
            "PATH": f"{self.root}/bin:{samples.nvcc().parent}:{os.environ['PATH']}",
            "CUDACXX": samples.nvcc(),
            "Torch_DIR": ROOT / "tests/cmake/stand_in_torch",
            "PYTHONPATH": ROOT / "python",
            "ARCHPOLICY_EXECUTABLE": TOOL,
            **dict.fromkeys(["CUDAARCHS", "TORCH_CUDA_ARCH_LIST", "CMAKE_GENERATOR"]),
        }

    def run_page(self, page, kinds):
        """Runs the page's blocks of these kinds."""
        name = str(page.relative_to(ROOT))
        self.folder, self.program = self.root / "pages" / name, ""
        self.folder.mkdir(parents=True)
        for block in blocks(page.read_text()):
            if block.kind in kinds:
                with self.subTest(place=f"{name}:{block.line}"):
                    getattr(self, f"run_{block.kind}")(block)

    def supply_samples(self, text):
        for name, content in samples.named_in(text).items():
            if not (self.folder / name).exists():
                self.write(name, content)

    def scratch(self, block, files):
        """A folder apart from the page's, for a block that stands alone."""
        folder = self.folder.with_name(f"{self.folder.name}-{block.line}")
        for name, content in files.items():
            self.write(folder / name, content)
        return folder

    def run_file(self, block):
        self.write(block.file, block.text)

    def run_console(self, block):
        self.assertTrue(block.text.startswith("$ "), "a console block starts with a command")
        for command, shown in commands(block):
            self.run_command(command, shown)

    def run_command(self, command, shown):
        self.supply_samples(command)
        script = f"exec 2>&1; {command}"
        result = run("bash", "-c", script, cwd=self.folder, env=self.env, code=None)
        self.assertTrue(shows(shown, result.stdout), f"$ {command}\n{result.stdout}")
        # A failure must not hide behind "...".
        if not re.search(r"error|warning|archpolicy: ", shown):
            self.assertEqual(result.returncode, 0, f"$ {command}\n{result.stdout}")

    def run_judged(self, block):
        """A bad command raises the section's rule, a good one nothing. Other lines make files."""
        place = {"cwd": self.folder, "env": self.env}
        for line in block.text.splitlines():
            match = JUDGED.fullmatch(line)
            if not match:
                run("bash", "-c", line, **place)
                continue
            result = run("bash", "-c", f"{match[1]} --json", code=None, **place)
            raised = rules(json.loads(result.stdout))
            if match[2] == "bad":
                self.assertIn(block.heading, raised, line)
            else:
                self.assertEqual((result.returncode, raised), (0, []), line)

    def run_python(self, block):
        """The page's earlier blocks run again before it, for the names that they define."""
        self.supply_samples(block.text)
        if block.text.startswith(">>> "):
            self.program += (
                "import doctest\n"
                f"_test = doctest.DocTestParser().get_doctest({block.text!r}, {{}}, '', '', 0)\n"
                "_test.globs = globals()\n"
                "_runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)\n"
                "assert not _runner.run(_test, clear_globs=False).failed\n"
            )
        else:
            self.program += block.text
        run(sys.executable, "-c", self.program, cwd=self.folder, env=self.env)

    def run_cmake(self, block):
        text = block.text if re.search(r"(?m)^project\(", block.text) else PROJECT + block.text
        text = text if "ArchPolicy" in text else MODULE + text
        files = dict.fromkeys(re.findall(r"[\w/]+\.cu\b", text), KERNEL)
        files |= dict.fromkeys(re.findall(r"[\w/]+\.cpp\b", text), "")
        files["CMakeLists.txt"] = "cmake_minimum_required(VERSION 3.20)\n" + text
        files["inner/CMakeLists.txt"] = ""
        folder = self.scratch(block, files)
        options = [f"-DCMAKE_MODULE_PATH={ROOT}/cmake", f"-DARCHPOLICY_EXECUTABLE={TOOL}"]
        options += [*UNTESTED, "--no-warn-unused-cli"]
        result = run("cmake", "-B", "build", *options, cwd=folder, env=self.env)
        self.assertNotIn("CMake Warning at", result.stderr)

    def lint(self, block, files, **options):
        folder = self.scratch(block, files)
        return self.report("lint", "--strict", cwd=folder, **options)

    def run_yaml(self, block):
        name = ".archpolicy.yaml"
        if re.search(r"(?m)^jobs:", block.text):
            name = ".github/workflows/example.yml"
        elif re.search(r"(?m)^ +script:", block.text):
            name = ".gitlab-ci.yml"
        # Lint parses only what mentions CUDA, and then notes YAML that does not parse.
        report = self.lint(block, {name: block.text + "# CUDAARCHS\n"})
        self.assertEqual([note for note in report["notes"] if note["kind"] != "unresolved"], [])

    def run_rule(self, block):
        report = self.lint(block, {SCRIPTS[block.language]: block.text}, code=None)
        raised = {finding["rule"] for finding in report["findings"]}
        self.assertEqual(raised, {block.heading} if block.text.startswith("# bad") else set())

"""The release packages, pip, and the two commands of the README."""

import re
import sys
import tarfile

from cmake_project import LIBRARY, PROJECT, ProjectCase
from source_copy import copy_sources, git_url
from support import ROOT, program, run


class _PipCase(ProjectCase):
    def environment(self, *requirements):
        folder = self.folder / "environment"
        run(sys.executable, "-m", "venv", folder)
        run(folder / "bin/pip", "install", *requirements)
        return folder


class Release(_PipCase):
    def check_tool(self, tool):
        self.assertIn("(full build)", run(tool, "--version").stdout)
        needed = re.findall(r"NEEDED.*\[(.*)\]", run(program("readelf"), "-d", tool).stdout)
        self.assertEqual([name for name in needed if not name.startswith("ld-")], ["libc.so.6"])

    def test_the_archive_the_wheel_and_a_scikit_build_project(self):
        dist = self.folder / "dist"
        run(ROOT / "scripts/package", dist)
        (archive,), (wheel,) = dist.glob("*.tar.gz"), dist.glob("archpolicy-*-py3-none-*.whl")
        with tarfile.open(archive) as package:
            package.extractall(self.folder / "unpacked")
        (prefix,) = (self.folder / "unpacked").iterdir()
        self.check_tool(prefix / "bin/archpolicy")
        self.assertTrue((prefix / "share/doc/ArchPolicy/THIRD-PARTY-NOTICES").exists())
        environment = self.environment(wheel)
        tool = environment / "bin/archpolicy"
        self.check_tool(tool)

        select = "find_package(ArchPolicy REQUIRED)\narchpolicy_select(GPUS h100)"
        self.project(select, PROJECT, LIBRARY, "install(TARGETS kernels DESTINATION app)")
        self.write(
            "source/pyproject.toml",
            f'[build-system]\nrequires = ["scikit-build-core", "archpolicy @ {wheel.as_uri()}"]\n'
            'build-backend = "scikit_build_core.build"\n[project]\nname = "app"\nversion = "1"\n',
        )
        run(environment / "bin/pip", "wheel", self.source, "--wheel-dir", self.folder / "out")
        (built,) = (self.folder / "out").glob("app-*.whl")
        run(tool, "inspect", built, "--strict", "--expect", "90")


class FromGit(_PipCase):
    def test_pip_gives_the_command_and_the_module(self):
        tool = self.environment("git+" + git_url(self.folder / "repository")) / "bin/archpolicy"
        module = run(tool, "--cmake-dir").stdout.strip()
        self.executable = None
        self.project("include(ArchPolicy)", "archpolicy_validate(LIST 90a)")
        output = self.configure(f"-DCMAKE_MODULE_PATH={module}", code=1)
        self.assertIn("specific-ptx-tail", output)
        self.assertNotIn("helper", output)


class FreshCheckout(ProjectCase):
    def test_scripts_run_prints_the_list_alone(self):
        checkout = copy_sources(self.folder / "a checkout")
        output = run(checkout / "scripts/run", "--suggest", cwd=self.folder).stdout
        self.assertEqual(output, self.suggested()["list"] + "\n")

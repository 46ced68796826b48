"""The release packages, and pip from a git URL, each used outside the checkout."""

import re
import sys
import zipfile

from cmake_project import KERNEL, LIBRARY, PROJECT, ProjectCase
from no_libraries import without_system_libraries
from ports.port import FOLDER, PORTS
from source_copy import git_url
from support import Case, archives, program, provided, run

SCRIPT = """
import archpolicy, sys
assert archpolicy.executable().startswith(sys.argv[1]), archpolicy.executable()
assert archpolicy.suggest(format="torch", gpus="h100", cuda="13.0") == "9.0+PTX"
assert archpolicy.inspect("app.whl", gpus="h100") and not archpolicy.lint("build.sh")
"""


def wheel_of(port):
    (wheel,) = (FOLDER / port / "dist").glob("archpolicy-*-py3-none-*.whl")
    return wheel


class _PipCase(ProjectCase):
    def adopt(self, tool):
        here = {"cwd": self.write("adopted/build.sh", 'export CUDAARCHS="80-real;90"\n').parent}
        run(tool, "init", **here)
        run(tool, "export", "--output", "Gpus.cmake", **here)
        self.assertIn("1 exported file", run(tool, "lint", **here).stderr)

    def install_and_use(self, *requirements, env=None):
        environment = self.folder / "environment"
        run(sys.executable, "-m", "venv", environment)
        run(environment / "bin/pip", "install", *requirements, env=env)
        tool, python = environment / "bin/archpolicy", environment / "bin/python"
        here = {"cwd": self.folder}

        self.assertEqual(run(tool, "--suggest", **here).stdout, self.suggested()["list"] + "\n")
        self.write("build.sh", 'export TORCH_CUDA_ARCH_LIST="8.0;9.0a+PTX"\n')
        linted = run(python, "-m", "archpolicy", "lint", "build.sh", code=1, **here)
        self.assertIn("specific-ptx-tail", linted.stdout)
        run(self.nvcc, "-c", "-arch=sm_90", self.write("k.cu", KERNEL), **here)
        with zipfile.ZipFile(self.folder / "app.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
            wheel.write(self.folder / "k.o", "app/k.o")
        self.assertIn(
            "uncovered-gpu", run(tool, "inspect", "app.whl", "--gpus=a100", code=1, **here).stdout
        )
        run(python, "-c", SCRIPT, environment, **here)
        doctor = run(python, "-m", "archpolicy", "doctor", "app.whl", "--gpus=a100", code=1, **here)
        self.assertIn("uncovered-gpu", doctor.stdout)
        self.adopt(tool)

        self.executable = None
        self.project("find_package(ArchPolicy 0.2 REQUIRED)", "archpolicy_validate(LIST 90a)")
        output = self.configure(env={"PATH": f"{environment}/bin:/usr/bin:/bin"}, code=1)
        self.assertIn("specific-ptx-tail", output)
        self.assertNotIn("helper", output)
        module = run(tool, "--cmake-dir").stdout.strip()
        self.assertEqual(module, str(environment / "share/cmake/ArchPolicy"))
        return environment


class Release(Case):
    def test_each_holds_the_licences_and_no_lgpl(self):
        for port in PORTS:
            with self.subTest(port), zipfile.ZipFile(wheel_of(port)) as wheel:
                notices = FOLDER / port / "release/share/doc/ArchPolicy/THIRD-PARTY-NOTICES"
                (packed,) = (name for name in wheel.namelist() if name.endswith("-NOTICES"))
                self.assertEqual(wheel.read(packed), notices.read_bytes())
                self.assertIn("archpolicy/py.typed", wheel.namelist())
                text = notices.read_text()
                for name in "libarchive zlib-ng zstd lz4 xz bzip2 libyaml jansson".split():
                    self.assertIn(f"==== {name} ", text)
                # MinGW-w64's notice allows for marked files under the LGPL. Its runtime has none.
                text = text.replace("Public Domain, BSD, or LGPL", "")
                self.assertNotRegex(text, "(?i)lesser general public|LGPL|nettle")

    def test_the_linux_tools_need_only_an_old_glibc(self):
        auditwheel = provided("python", "auditwheel") / "bin/auditwheel"
        for port in ("linux-x86_64", "linux-aarch64"):
            tag = f"manylinux_2_17_{port.partition('-')[2]}"
            self.assertIn(tag, wheel_of(port).name)
            self.assertIn(f'"{tag}"', run(auditwheel, "show", wheel_of(port)).stdout)
            tool = FOLDER / port / "release/bin/archpolicy"
            text = run(program("readelf"), "--dynamic", "--version-info", tool).stdout
            for name in re.findall(r"NEEDED.*\[(.*)\]", text):
                self.assertRegex(name, r"^(ld-linux.*|lib(c|m|dl|pthread|rt))\.so")
            self.assertEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", text))), 17)

    def test_the_windows_tool_needs_only_what_windows_has(self):
        tool = FOLDER / "windows-x86_64/release/bin/archpolicy.exe"
        text = run(program("x86_64-w64-mingw32-objdump"), "-p", tool).stdout.lower()
        names = re.findall(r"dll name: (.*)", text)
        self.assertIn("kernel32.dll", names)
        for name in names:
            self.assertRegex(name, "^(api-ms-win-crt-|kernel32|shell32|advapi32|bcrypt|user32)")
        with zipfile.ZipFile(wheel_of("windows-x86_64")) as wheel:
            self.assertRegex(" ".join(wheel.namelist()), r"\.data/scripts/archpolicy\.exe")
            self.assertRegex(" ".join(wheel.namelist()), r"\.data/scripts/ArchPolicyConfig\.cmake")


class Wheel(_PipCase):
    def test_it_serves_a_user_and_a_scikit_build_project(self):
        wheel = wheel_of("linux-x86_64")
        environment = self.install_and_use(wheel)
        target = self.folder / "target"
        run(environment / "bin/pip", "install", "--target", target, wheel)
        run(sys.executable, "-c", SCRIPT, target, cwd=self.folder, env={"PYTHONPATH": target})

        select = "find_package(ArchPolicy REQUIRED)\narchpolicy_select(GPUS h100)"
        self.project(select, PROJECT, LIBRARY, "install(TARGETS kernels DESTINATION app)")
        self.write(
            "source/pyproject.toml",
            f'[build-system]\nrequires = ["scikit-build-core", "archpolicy @ {wheel.as_uri()}"]\n'
            'build-backend = "scikit_build_core.build"\n[project]\nname = "app"\nversion = "1"\n',
        )
        run(environment / "bin/pip", "wheel", self.source, "--wheel-dir", self.folder / "out")
        (built,) = (self.folder / "out").glob("app-*.whl")
        run(environment / "bin/archpolicy", "inspect", built, "--strict", "--expect", "90")


class FromGit(_PipCase):
    def test_pip_builds_the_libraries_that_the_system_lacks(self):
        env = {"CMAKE_ARGS": without_system_libraries(self), "ARCHPOLICY_ARCHIVES": archives()}
        environment = self.install_and_use("git+" + git_url(self.folder / "repository"), env=env)
        self.assertTrue((environment / "share/doc/ArchPolicy/THIRD-PARTY-NOTICES").exists())

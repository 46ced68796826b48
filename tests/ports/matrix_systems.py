"""The command-line tests on cross-built tools: Windows under Wine, and AArch64 under qemu."""

import json
import os
import shlex
import shutil
import sys

from cmake_project import LIBRARY, MODULE, ProjectCase
from support import ROOT, program, provided, run

# What needs neither a POSIX shell nor this machine's own nvcc as the tool's child.
PORTABLE_TESTS = {
    "cli/test_cases.py": "Reports Toolkits PtxOnGpus Lists",
    "cli/test_check.py": "Rules Input Output",
    "cli/test_features.py": "Selection HeaderFunctions",
    "cli/test_suggest.py": "Policies Matrix GpuNames",
    "cli/test_usage.py": "Usage",
    "driver/test_local_gpus.py": "Scripted",
    "driver/test_verify.py": "Verify",
}


class _PortCase(ProjectCase):
    def cross_build(self, system, triplet, suffix):
        self.cross = self.folder / "cross"
        settings = [
            f"-DCMAKE_SYSTEM_NAME={system}",
            f"-DCMAKE_C_COMPILER={program(f'{triplet}-gcc')}",
            *("-DARCHPOLICY_FULL=OFF", "-DARCHPOLICY_TESTS=ON", "-DARCHPOLICY_WERROR=ON"),
            "-DCMAKE_C_FLAGS=-Wpedantic -Wvla",
        ]
        run(self.cmake, "-S", ROOT, "-B", self.cross, *settings)
        run(self.cmake, "--build", self.cross, "--parallel", "2")
        self.ported = [*self.emulator, self.cross / f"archpolicy{suffix}"]
        self.env |= {
            "ARCHPOLICY_TOOL": self.ported[-1],
            "ARCHPOLICY_MINIMAL_TOOL": self.cross / f"tests/archpolicy_minimal{suffix}",
            "ARCHPOLICY_EMULATOR": shlex.join(self.emulator),
            "ARCHPOLICY_TARGET_CXX": f"{triplet}-g++",
        }
        run(*self.emulator, self.cross / f"tests/unit_properties{suffix}", env=self.env)

    def run_portable_tests(self):
        for script, classes in PORTABLE_TESTS.items():
            for name in classes.split():
                with self.subTest(f"{script} {name}"):
                    runner = [sys.executable, ROOT / "tests/run.py"]
                    run(*runner, ROOT / "tests" / script, name, env=self.env)


class Windows(_PortCase):
    def ask(self, *arguments, code=0, **env):
        return run(*self.ported, *arguments, cwd=self.folder, code=code, env=self.env | env)

    def test_the_minimal_tool(self):
        self.emulator = [program("wine")]
        self.env = {"WINEPREFIX": self.folder / "wine", "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
        # A server that stays up spares each command Wine's start.
        (self.folder / "wine").mkdir()
        quiet = "</dev/null >/dev/null 2>&1"
        run("sh", "-c", f"wineserver -p {quiet}; wineboot {quiet}", env=self.env)
        self.addCleanup(run, "wineserver", "-k", "-w", env=self.env, code=None)
        self.cross_build("Windows", "x86_64-w64-mingw32", ".exe")
        self.run_portable_tests()

        # Arguments, the environment, spawning and files, all through a name outside the code page.
        folder = self.folder / "Program Files/工具 ü"
        folder.mkdir(parents=True)
        source = ROOT / "tests/ports/scripted_nvcc.c"
        run("x86_64-w64-mingw32-gcc", source, "-o", folder / "nvcc.exe")
        for env in ({"CUDACXX": folder / "nvcc"}, {"WINEPATH": folder}):
            report = json.loads(self.ask("probe", "--json", NVCC_APPEND_FLAGS="x", **env).stdout)
            self.assertEqual(report["targets"], ["90", "90a"])
            self.assertIn("工具 ü", report["nvcc"]["path"])
            self.assertIn("nvcuda.dll", report["driver"]["message"])
        for behaviour, words in {
            "hang": "did not answer",
            "crash": "crashed",
            "fail": "3: no",
        }.items():
            env = {"SCRIPTED_NVCC": behaviour, "ARCHPOLICY_NVCC_TIMEOUT": 2}
            self.assertIn(words, self.ask("probe", "--nvcc", folder / "nvcc", code=2, **env).stderr)

        deep = folder.joinpath(*["a long folder name"] * 16)
        deep.mkdir(parents=True)
        kernel = ROOT / "cmake/test_kernel.cu"
        run(self.nvcc, "-fatbin", "-arch=sm_90", kernel, "-o", self.folder / "k.fatbin")
        os.rename(self.folder / "k.fatbin", deep / "核.fatbin")
        report = json.loads(self.ask("inspect", "--json", "Program Files").stdout)
        self.assertTrue(report["files"][0]["path"].endswith("核.fatbin"))
        self.assertTrue(self.ask("--cmake-dir").stdout.endswith("/cross/cmake\n"))

    def test_the_full_builds_sources_compile(self):
        """Debian has none of its libraries for MinGW, so this borrows their headers alone."""
        names = "archive archive_entry zlib zconf zstd zstd_errors lz4 yaml jansson jansson_config"
        for name in names.split():
            shutil.copy(f"/usr/include/{name}.h", self.folder)
        sources = [path for path in ROOT.glob("tool/**/*.c") if path.parent.name != "posix"]
        flags = ["-std=c11", "-fsyntax-only", "-Wall", "-Wpedantic", "-Wvla", "-Wconversion"]
        flags += ["-DARCHPOLICY_FULL", '-DARCHPOLICY_VERSION="0"', "-D__USE_MINGW_ANSI_STDIO"]
        flags += ["-I", ROOT / "tool", "-isystem", self.folder]
        self.assertEqual(run(program("x86_64-w64-mingw32-gcc"), *flags, *sources).stderr, "")


class Arm(_PortCase):
    def test_the_tool(self):
        self.emulator = [program("qemu-aarch64"), "-L", "/usr/aarch64-linux-gnu"]
        self.env = {}
        self.cross_build("Linux", "aarch64-linux-gnu", "")
        self.run_portable_tests()
        own = run(*self.ported, "suggest", "--cuda=13.0").stdout
        self.assertEqual(own, self.tool("suggest", "--cuda=13.0", "--platform=aarch64").stdout)

    def test_a_cross_compiling_project_gets_the_aarch64_fleet(self):
        toolkit, runtime = provided("cuda", "13.0"), provided("arm-runtime")
        self.nvcc = toolkit / "bin/nvcc"
        toolchain = self.write(
            "aarch64.cmake",
            "set(CMAKE_SYSTEM_NAME Linux)\nset(CMAKE_SYSTEM_PROCESSOR aarch64)\n"
            f"set(CMAKE_C_COMPILER {program('aarch64-linux-gnu-gcc')})\n"
            f"set(CMAKE_CUDA_HOST_COMPILER {program('aarch64-linux-gnu-g++')})\n"
            f'set(CMAKE_CUDA_FLAGS_INIT "-I{toolkit}/include -L{runtime}/lib")\n',
        )
        self.executable = None
        library = LIBRARY + "archpolicy_add_tests(kernels)"
        self.project(
            MODULE, "archpolicy_select()", "project(app C CUDA)\nenable_testing()", library
        )
        env = {"CC": "aarch64-linux-gnu-gcc"}
        output = self.configure(f"-DCMAKE_TOOLCHAIN_FILE={toolchain}", env=env)
        self.assertIn("built its helper with cc", output)
        self.build()
        promise = self.suggested("--platform=aarch64")["images"]
        self.assertIn("sm_87", promise)
        self.assertEqual(self.report("inspect", "build/libkernels.so")["platform"], "aarch64")
        self.assertEqual(self.images_in("libkernels.so"), sorted(promise))
        self.assertIn("Jetson Orin", self.ctest("-R", "inspect")["output"])

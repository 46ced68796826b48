"""Each way to bring the module into a project, outside the checkout."""

import json
import tarfile

from cmake_project import LIBRARY, MODULE, PROJECT, ProjectCase
from source_copy import copy_sources, git_url
from support import BUILD, ROOT, run

SELECT = "archpolicy_select(GPUS a100 h100)"
PORTABLE = "80-real;90-real;90-virtual"
TARGET = LIBRARY + "record(kernels)\nenable_testing()\narchpolicy_add_tests(kernels)"


class _RouteCase(ProjectCase):
    def setUp(self):
        super().setUp()
        self.executable = None

    def check_build(self):
        self.assertEqual(self.final_list(), PORTABLE)
        self.build()
        outcome = self.ctest("-R", "inspect")
        self.assertEqual(outcome["kernels.archpolicy.inspect"], "Passed")


class Installed(_RouteCase):
    def test_find_package_from_a_prefix_that_has_moved(self):
        run(self.cmake, "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved here")
        module = run(prefix / "bin/archpolicy", "--cmake-dir").stdout.strip()
        self.assertEqual(module, str(prefix / "share/cmake/ArchPolicy"))

        self.project("find_package(ArchPolicy 0.1 REQUIRED)", SELECT, PROJECT, TARGET)
        self.assertNotIn("helper", self.configure(f"-DCMAKE_PREFIX_PATH={prefix}"))
        self.check_build()
        self.project(PROJECT, "include(ArchPolicy)", SELECT, TARGET)
        self.configure(f"-DCMAKE_MODULE_PATH={module}")
        self.assertEqual(self.final_list(), PORTABLE)

    def test_a_wheels_scripts_folder_and_python_package_lead_to_the_module(self):
        prefix = self.folder / "environment"
        run(self.cmake, "--install", BUILD, "--prefix", prefix)
        self.project("find_package(ArchPolicy 0.2 REQUIRED)", "archpolicy_validate(LIST 90a)")
        for variable, place in {
            "PATH": "Scripts",
            "CMAKE_PREFIX_PATH": "lib/python3.13/site-packages/archpolicy",
        }.items():
            for name in ("ArchPolicyConfig", "ArchPolicyConfigVersion"):
                text = (ROOT / "packaging/forward.cmake").read_text()
                self.write(f"environment/{place}/{name}.cmake", text)
            self.build_folder = self.folder / variable
            env = {"ArchPolicy_DIR": None, variable: f"{prefix / place}:/usr/bin"}
            self.assertIn("specific-ptx-tail", self.configure(env=env, code=1))

    def test_cpack(self):
        config = BUILD / "CPackConfig.cmake"
        run(self.cmake.with_name("cpack"), "--config", config, "-B", self.folder, cwd=self.folder)
        (archive,) = self.folder.glob("archpolicy-*.tar.gz")
        with tarfile.open(archive) as package:
            names = {name.partition("/")[2] for name in package.getnames()}
        expected = {
            "bin/archpolicy",
            "share/cmake/ArchPolicy/ArchPolicyConfig.cmake",
            "share/man/man1/archpolicy.1",
            "share/bash-completion/completions/archpolicy",
            "share/archpolicy/archpolicy.schema.json",
            "share/doc/ArchPolicy/LICENSE",
        }
        self.assertLessEqual(expected, names)

    def test_the_build_tree_is_a_package_too(self):
        module = self.tool("--cmake-dir").stdout.strip()
        self.project("find_package(ArchPolicy REQUIRED)", "archpolicy_validate(LIST 90a)")
        self.assertIn("specific-ptx-tail", self.configure(f"-DArchPolicy_DIR={module}", code=1))


class Subproject(_RouteCase):
    def test_fetch_content_before_and_after_project(self):
        url = git_url(self.folder / "repository")
        fetch = (
            "include(FetchContent)\n"
            f"FetchContent_Declare(ArchPolicy GIT_REPOSITORY {url} GIT_TAG main)\n"
            "FetchContent_MakeAvailable(ArchPolicy)"
        )
        for name, parts in (
            ("before", [fetch, SELECT, PROJECT]),
            ("after", [PROJECT, fetch, SELECT]),
        ):
            with self.subTest(name):
                self.build_folder = self.folder / name
                self.project(*parts, TARGET)
                self.assertNotIn("Warning", self.configure())
                self.check_build()

    def test_add_subdirectory_adds_no_tests_install_rules_or_flags(self):
        copy_sources(self.source / "ArchPolicy")
        add = "enable_testing()\nadd_subdirectory(ArchPolicy)"
        self.project(PROJECT, add, SELECT, LIBRARY, "record(kernels)")
        self.configure("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        self.assertEqual(self.final_list(), PORTABLE)
        (command,) = json.loads((self.build_folder / "compile_commands.json").read_text())
        self.assertNotIn("-W", command["command"])
        self.assertIn("Total Tests: 0", self.ctest("-N")["output"])
        run(self.cmake, "--install", self.build_folder, "--prefix", self.folder / "prefix")
        self.assertFalse((self.folder / "prefix").exists())


class Forwarding(ProjectCase):
    def test_presets(self):
        self.project(MODULE, "archpolicy_select(POLICY max-perf)", PROJECT, TARGET)
        common = {"generator": self.generator, "binaryDir": str(self.build_folder)}
        fleet = {"ARCHPOLICY": "portable", "ARCHPOLICY_GPUS": "a100;h100"}
        own = {"CMAKE_CUDA_ARCHITECTURES": "80;90"}
        presets = [
            {"name": "fleet", "cacheVariables": fleet, **common},
            {"name": "own", "inherits": "fleet", "cacheVariables": own},
        ]
        self.write(
            "source/CMakePresets.json", json.dumps({"version": 2, "configurePresets": presets})
        )
        self.configure("--preset=fleet")
        self.assertEqual(self.final_list(), PORTABLE)
        self.configure("--preset=own")
        self.assertEqual(self.final_list(), "80;90")

    def test_a_superbuild_forwards_the_whole_list(self):
        self.project(PROJECT, LIBRARY)
        inner = self.source.rename(self.folder / "inner")
        self.project(
            MODULE,
            "archpolicy_select(GPUS a100 h100 OUTPUT architectures)",
            PROJECT,
            "include(ExternalProject)",
            f'ExternalProject_Add(inner SOURCE_DIR {inner} BINARY_DIR inner INSTALL_COMMAND ""',
            'CMAKE_CACHE_ARGS "-DCMAKE_CUDA_ARCHITECTURES:STRING=${architectures}"',
            '"-DCMAKE_CUDA_COMPILER:FILEPATH=${CMAKE_CUDA_COMPILER}")',
        )
        self.configure()
        self.build()
        self.assertEqual(self.images_in("inner/libkernels.so"), ["compute_90", "sm_80", "sm_90"])

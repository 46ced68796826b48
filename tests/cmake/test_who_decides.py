"""Each source of a list, by each place of the call, on a first and a second configure.

The result is read from the compile command. The status line must then agree with it.
"""

import json
import re
from typing import NamedTuple

from cmake_project import LIBRARY, MODULE, PROJECT, ProjectCase, images_of

SELECT = "archpolicy_select(POLICY portable ${MORE})"
LIST = "-DCMAKE_CUDA_ARCHITECTURES"
ASK = "-DARCHPOLICY=max-perf"
FORCE = "-DARCHPOLICY_FORCE=ON"
ASKING_TOOLCHAIN = "-DCMAKE_TOOLCHAIN_FILE={}/asking.cmake"
# With the help string that CMake gives its own default.
CACHED = 'set(CMAKE_CUDA_ARCHITECTURES {} CACHE STRING "CUDA architectures")'.format
GUARDED = (
    "if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)\nset(CMAKE_CUDA_ARCHITECTURES {})\nendif()".format
)
PRESET = {
    "name": "own",
    "generator": "Unix Makefiles",
    "binaryDir": "${sourceDir}/../preset",
    "cacheVariables": {"CMAKE_CUDA_ARCHITECTURES": {"type": "STRING", "value": "86;89"}},
}
FILES = {
    "CMakePresets.json": json.dumps({"version": 2, "configurePresets": [PRESET]}),
    "initial.cmake": 'set(CMAKE_CUDA_ARCHITECTURES 89 CACHE STRING "")',
    "cached.cmake": 'set(CMAKE_CUDA_ARCHITECTURES 87 CACHE STRING "Orin")',
    "board.cmake": "include_guard()\ninclude(${CMAKE_CURRENT_LIST_DIR}/guarded.cmake)",
    "asking.cmake": "set(ARCHPOLICY max-perf)",
    "guarded.cmake": GUARDED(87),
    "computed.cmake": "math(EXPR default 80)\n" + CACHED("${default}"),
}


class Row(NamedTuple):
    expected: str  # a list or a policy
    origin: str
    arguments: tuple = ()  # of the first configure only; {} is the source folder
    project: str = ""  # the project's first lines
    cudaarchs: str = None


BUILDER, TOOLCHAIN, ASKED, OWN = LIST, "the toolchain file", "-DARCHPOLICY", "an earlier set"
ROWS = {
    "nobody": Row("portable", "POLICY"),
    "environment": Row("89", "CUDAARCHS", cudaarchs="89"),
    "policy over environment": Row("max-perf", ASKED, (ASK,), cudaarchs="89"),
    "cached default": Row("80", OWN, project="include(computed.cmake)"),
    "guarded default": Row("80", OWN, project=GUARDED(80)),
    "policy over cached default": Row("max-perf", ASKED, (ASK,), CACHED('"80;90"')),
    "policy over guarded default": Row("max-perf", ASKED, (ASK,), GUARDED(80)),
    "cached in toolchain": Row("87", TOOLCHAIN, (ASK, "-DCMAKE_TOOLCHAIN_FILE={}/cached.cmake")),
    "set in toolchain": Row("87", TOOLCHAIN, (ASK, "-DCMAKE_TOOLCHAIN_FILE={}/board.cmake")),
    "command line": Row("86", BUILDER, (ASK, f"{LIST}=86"), cudaarchs="89"),
    "command line over cached default": Row("75", BUILDER, (ASK, f"{LIST}=75"), CACHED(80)),
    "preset": Row("86;89", BUILDER, (ASK, "--preset=own")),
    "unrelated numbers": Row(
        "max-perf", ASKED, (ASK, "-DMAX_SMS=120", "-DGPU_GB=80"), GUARDED(120)
    ),
    "option": Row("86", "-DCARDS", ("-DCARDS=86",), "set(MORE OPTION CARDS)\n" + GUARDED(80)),
    "policy in toolchain": Row("max-perf", ASKED, (ASKING_TOOLCHAIN,), CACHED(80)),
    "forced over default": Row("portable", "POLICY", (FORCE,), GUARDED(80)),
    "script": Row("89", BUILDER, (ASK, "-C", "{}/initial.cmake")),
}


class _TableCase(ProjectCase):
    builds = False

    def check_table(self, *lines, hook=()):
        for name, text in FILES.items():
            self.write(f"source/{name}", text + "\n")
        for name, row in ROWS.items():
            if hook and not {ASK, FORCE, ASKING_TOOLCHAIN} & set(row.arguments):
                continue  # the module then only checks
            with self.subTest(name):
                self.build_folder = self.folder / name
                self.project(row.project, *lines, LIBRARY)
                expected = row.expected
                if not expected[0].isdigit():
                    expected = self.suggested(expected)["list"]
                arguments = [*hook, *(word.format(self.source) for word in row.arguments)]
                for given, cudaarchs in ((arguments, row.cudaarchs), ([], None)):
                    output = self.configure(*given, env={"CUDAARCHS": cudaarchs})
                    self.assertEqual(self.compiled(), images_of(expected), output)
                    self.assertRegex(output, rf"{expected} \([^)]*from {re.escape(row.origin)}")
                    self.assertNotIn("Warning", output)


class BeforeProject(_TableCase):
    def test(self):
        self.check_table(MODULE, SELECT, PROJECT)


class AfterProject(_TableCase):
    def test(self):
        self.check_table(PROJECT, MODULE, SELECT)


class BeforeEnableLanguage(_TableCase):
    def test(self):
        self.check_table("project(app NONE)", MODULE, SELECT, "enable_language(CUDA)")


class WithoutEditing(_TableCase):
    def test(self):
        self.check_table(PROJECT, hook=[self.without_editing()])


class UnreadableCommandLine(ProjectCase):
    """As on Windows or in cmake-gui. The author may then be unknown, but the list is the same."""

    builds = False

    def test(self):
        disguised = self.folder / "front-end"
        disguised.symlink_to(self.cmake)
        self.cmake = disguised
        for name in ("nobody", "policy over cached default", "command line over cached default"):
            with self.subTest(name):
                row = ROWS[name]
                self.build_folder = self.folder / name
                self.project(row.project, PROJECT, MODULE, SELECT, LIBRARY)
                is_list = row.expected[0].isdigit()
                expected = row.expected if is_list else self.suggested(row.expected)["list"]
                for given in (row.arguments, []):
                    self.assertEqual("cannot be told" in self.configure(*given), is_list)
                    self.assertEqual(self.compiled(), images_of(expected))


class Changes(ProjectCase):
    builds = False

    def test_a_projects_default_comes_back_when_the_policy_is_taken_away(self):
        for name, default in (("cached", CACHED(80)), ("guarded", GUARDED(80))):
            self.build_folder = self.folder / name
            self.project(default, MODULE, SELECT, PROJECT, LIBRARY)
            policy = self.suggested("max-perf")["list"]
            for arguments, expected in [
                ([ASK], policy),
                ([], policy),
                (["-DARCHPOLICY="], "80"),
                ([], "80"),
                ([f"{LIST}=80", ASK], "80"),
                ([], "80"),
                (["-UCMAKE_CUDA_ARCHITECTURES"], policy),
            ]:
                with self.subTest(name, arguments=arguments):
                    self.configure(*arguments)
                    self.assertEqual(self.compiled(), images_of(expected))

    def test_a_guarded_default_stays_above_the_environment(self):
        self.project(GUARDED(80), MODULE, SELECT, PROJECT, LIBRARY)
        for _ in range(2):
            self.configure(env={"CUDAARCHS": "89"})
            self.assertEqual(self.compiled(), images_of("80"))

    def test_an_edit_of_the_cache_is_the_builders(self):
        self.project(MODULE, SELECT, PROJECT, LIBRARY)
        self.configure()
        cache = self.build_folder / "CMakeCache.txt"
        entry = "\nCMAKE_CUDA_ARCHITECTURES:STRING="
        cache.write_text(re.sub(f"{entry}.*", f"{entry}86", cache.read_text()))
        for _ in range(2):
            self.configure(ASK)
            self.assertEqual(self.compiled(), images_of("86"))

    def test_a_tree_from_before_the_module(self):
        """CMake's default is known by its value. Any other list is kept, and that is said."""
        for name, default in (("default", ""), ("unknown", CACHED(86))):
            self.build_folder = self.folder / name
            self.project(default, PROJECT, LIBRARY)
            self.configure()
        self.project(MODULE, SELECT, PROJECT, LIBRARY)
        self.assertIn("86 (from the cache; it is kept, since who set it cannot", self.configure())
        self.assertIn("could not apply the policy max-perf", self.configure(ASK))
        self.assertEqual(self.compiled(), images_of("86"))
        self.configure("-DARCHPOLICY_STRICT=ON", code=1)
        self.configure("-UCMAKE_CUDA_ARCHITECTURES")
        self.assertEqual(self.compiled(), sorted(self.suggested("max-perf")["images"]))

        self.build_folder = self.folder / "default"
        self.configure()
        self.assertEqual(self.compiled(), sorted(self.suggested()["images"]))

    def test_a_toolchain_file_without_a_list_and_a_target_made_early(self):
        toolchain = self.write("empty.cmake", "")
        lines = [GUARDED(80), "project(app NONE)", GUARDED(80), LIBRARY, "enable_language(CUDA)"]
        self.project(MODULE, SELECT, *lines)
        for _ in range(2):
            self.assertNotIn("Warning", self.configure(f"-DCMAKE_TOOLCHAIN_FILE={toolchain}"))
            self.assertEqual(self.compiled(), sorted(self.suggested()["images"]))

    def test_a_builders_list_for_one_gpu_is_a_job_for_it(self):
        self.project(MODULE, SELECT, PROJECT, LIBRARY)
        self.assertRegex(self.configure(f"{LIST}=90a"), r"warning: .*\[specific-ptx-tail\]")
        self.assertEqual(self.compiled(), images_of("90a"))
        self.project(GUARDED("90a"), MODULE, SELECT, PROJECT, LIBRARY)
        self.configure("-UCMAKE_CUDA_ARCHITECTURES", code=1)

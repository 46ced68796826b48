"""archpolicy_select: where it may stand, who decides, and what a change does."""

from cmake_project import LIBRARY, MODULE, ONNXRUNTIME, PROJECT, ProjectCase
from scripted_driver import scripted

SELECT = "archpolicy_select(POLICY portable GPUS a100 h100)"
PORTABLE = "80-real;90-real;90-virtual"
MAX_PERF = "80-real;90-real;90a-real;90-virtual"
TARGET = LIBRARY + "record(kernels)"
PLACES = {
    "before": [MODULE, SELECT, PROJECT],
    "after": [PROJECT, MODULE, SELECT],
    "between": ["project(app NONE)", MODULE, SELECT, "enable_language(CUDA)"],
}


class Precedence(ProjectCase):
    builds = False

    def walk(self, place):
        """One build tree through every change of who decides."""
        self.project(*PLACES[place], TARGET)
        for arguments, env, expected, winner in [
            ([], None, PORTABLE, "portable, from POLICY"),
            ([], None, PORTABLE, "portable, from POLICY"),
            (["-DARCHPOLICY_CLOSED=ON", "-DARCHPOLICY_GPUS=l4"], None, "89-real", "POLICY"),
            (["-DARCHPOLICY_CLOSED=", "-DARCHPOLICY_GPUS="], None, PORTABLE, "POLICY"),
            ([], {"CUDAARCHS": "80;90"}, "80;90", "from CUDAARCHS"),
            ([], None, "80;90", "from CUDAARCHS"),
            (["-DARCHPOLICY=max-perf"], None, MAX_PERF, "max-perf, from -DARCHPOLICY"),
            ([f"-DCMAKE_CUDA_ARCHITECTURES={MAX_PERF}"], None, MAX_PERF, "-DCMAKE_CUDA_ARCH"),
            (["-DARCHPOLICY=portable"], None, MAX_PERF, "-DCMAKE_CUDA_ARCH"),
            (["-UCMAKE_CUDA_ARCHITECTURES"], None, PORTABLE, "-DARCHPOLICY"),
        ]:
            with self.subTest(arguments=arguments, env=env):
                output = self.configure(*arguments, env=env)
                self.assertEqual(self.final_list(), expected)
                self.assertRegex(output, rf"ArchPolicy: {expected} \([^)]*{winner}")
                self.assertNotIn("Warning", output)

    def test_before_project(self):
        self.walk("before")

    def test_after_project(self):
        self.walk("after")

    def test_before_enable_language(self):
        self.walk("between")


class FirstConfigure(ProjectCase):
    builds = False

    def test_an_untyped_list_beats_cudaarchs_and_stays_the_users(self):
        for place in ("before", "after"):
            self.build_folder = self.folder / place
            self.project(*PLACES[place], TARGET)
            self.configure("-DCMAKE_CUDA_ARCHITECTURES=80", env={"CUDAARCHS": "75"})
            self.assertIn("80 (from -DCMAKE_CUDA_ARCHITECTURES)", self.configure())
            self.assertEqual(self.final_list(), "80")

    def test_a_compiler_that_is_forced_or_said_to_work(self):
        self.builds = True
        self.project(MODULE, SELECT, PROJECT, TARGET)
        for claim in ("FORCED", "WORKS"):
            self.build_folder = self.folder / claim
            self.configure(f"-DCMAKE_CUDA_COMPILER_{claim}=ON")
            self.assertEqual(self.final_list(), PORTABLE)


class Native(ProjectCase):
    builds = False

    def test_native(self):
        self.project(MODULE, "archpolicy_select(POLICY native)", PROJECT, TARGET)
        output = self.configure(env=scripted(""), code=1)
        self.assertIn("-DARCHPOLICY_FALLBACK=portable", output)
        self.assertNotIn("Warning", self.configure(env=scripted("L4:8.9,H100:9.0")))
        self.assertEqual(self.final_list(), "89-real;90a-real")
        self.configure("-DARCHPOLICY_FALLBACK=portable", env=scripted(""))
        self.assertEqual(self.final_list(), self.suggested()["list"])
        output = self.configure("-DCMAKE_CUDA_ARCHITECTURES=native", env=scripted(""), code=1)
        self.assertIn("-DARCHPOLICY_ALLOW=unresolved", output)

    def test_a_cross_build_has_no_local_gpus_and_builds_its_helper_for_this_machine(self):
        self.executable = None
        cross = self.write("cross-cc", "#!/bin/sh\nexit 1\n")
        cross.chmod(0o755)
        self.project(MODULE, "archpolicy_select(POLICY native)", PROJECT, TARGET)
        system = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64"]
        env = {"CC": cross, **scripted("H100:9.0")}
        self.assertIn("cross build", self.configure(*system, env=env, code=1))
        self.configure("-DARCHPOLICY_FALLBACK=portable", env=env)
        self.assertEqual(self.final_list(), self.suggested("--platform=aarch64")["list"])


class Subprojects(ProjectCase):
    builds = False

    def child(self, name, select):
        library = f"add_library({name} ../kernel.cu)\nrecord({name})"
        self.write(
            f"source/{name}/CMakeLists.txt", f"{MODULE}{select}\nproject({name} CUDA)\n{library}"
        )
        return f"add_subdirectory({name})"

    def test_each_child_has_its_own_policy_and_the_parent_keeps_its_default(self):
        first = self.child("first", "archpolicy_select(GPUS a100)")
        second = self.child("second", "archpolicy_select(GPUS h100)")
        self.project(PROJECT, "set(default ${CMAKE_CUDA_ARCHITECTURES})", first, second, TARGET)
        for _ in range(2):
            self.configure()
            self.assertEqual(self.final_list("first"), "80-real;80-virtual")
            self.assertEqual(self.final_list("second"), "90-real;90-virtual")
            self.assertRegex(self.final_list(), r"^\d+$")

    def test_a_parents_list_or_policy_wins(self):
        child = self.child("child", "archpolicy_select(POLICY max-perf)")
        self.project("project(app NONE)", MODULE, SELECT, child)
        for _ in range(2):
            self.configure()
            self.assertEqual(self.final_list("child"), PORTABLE)
        self.project(PROJECT, 'set(CMAKE_CUDA_ARCHITECTURES "80;86")', child)
        self.assertIn("80;86 (from the parent project)", self.configure())
        self.assertEqual(self.final_list("child"), "80;86")


class NoEdit(ProjectCase):
    builds = False

    def setUp(self):
        super().setUp()
        self.options = [
            self.without_editing(),
            "-DARCHPOLICY=portable",
            "-DARCHPOLICY_GPUS=a100,h100",
        ]

    def test_the_policy_beats_an_earlier_default_and_loses_to_a_later_set(self):
        default = 'set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "for this project")'
        own = "if(OWN)\nset(CMAKE_CUDA_ARCHITECTURES ${OWN})\nendif()"
        self.project(default, "project(app NONE)", own, "enable_language(CUDA)", TARGET)
        for _ in range(2):
            self.assertNotIn("Warning", self.configure(*self.options))
            self.assertEqual(self.final_list(), PORTABLE)
        self.assertIn("the project overrides the selected list", self.configure("-DOWN=80;90"))
        self.assertEqual(self.final_list(), "80;90")
        self.assertIn("specific-ptx-tail", self.configure(f"-DOWN={ONNXRUNTIME}", code=1))

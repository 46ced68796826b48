"""OPTION, FORCE, NUMBERS, COMPILER, and settings wherever whoever builds may put them."""

from cmake_project import LIBRARY, MODULE, PROJECT, ProjectCase, images_of

SELECT = "archpolicy_select(GPUS a100 h100 ${MORE})"
PORTABLE = "80-real;90-real;90-virtual"
GUARDED = (
    "if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)\nset(CMAKE_CUDA_ARCHITECTURES {})\nendif()".format
)


class Options(ProjectCase):
    builds = False

    def test_a_declared_option(self):
        default = 'set(APP_CARDS 75 CACHE STRING "")'
        self.project(MODULE, SELECT, PROJECT, default, LIBRARY)
        for arguments, expected in [
            (["-DMORE=OPTION;APP_CARDS"], PORTABLE),
            ([], PORTABLE),
            (["-DAPP_CARDS=8.0 9.0+PTX"], "80-real;90"),
            (["-DAPP_CARDS=80;90", "-DARCHPOLICY=max-perf"], "80;90"),
            (["-UAPP_CARDS", "-DARCHPOLICY="], PORTABLE),
        ]:
            with self.subTest(arguments):
                self.assertNotIn("Warning", self.configure(*arguments))
                self.assertEqual(self.compiled(), images_of(expected))
        self.assertIn("the list from -DAPP_CARDS, 90", self.configure("-DAPP_CARDS=90", code=1))
        both = ("-DAPP_CARDS=80;86;90", "-DCMAKE_CUDA_ARCHITECTURES=80;90")
        self.assertIn("-DAPP_CARDS=80;86;90 reached no target", self.configure(*both))

    def test_a_guess_holds_only_if_the_list_is_made_of_the_option(self):
        read = 'message(STATUS "${APP_SMS}")'
        for name, default, expected in (("no", 120, PORTABLE), ("yes", "${APP_SMS}", "120")):
            self.build_folder = self.folder / name
            lines = ["project(app NONE)", read, GUARDED(default), "enable_language(CUDA)"]
            self.project(MODULE, "archpolicy_select(MIN 8.0 STRICT)", *lines, LIBRARY)
            output = self.configure("-DAPP_SMS=120", "-DARCHPOLICY_ALLOW=gap")
            self.assertEqual("APP_SMS=120 decides" in output, name == "yes")
            if name == "no":
                expected = self.suggested("--min=8.0")["list"]
            self.assertEqual(self.compiled(), images_of(expected))


class Settings(ProjectCase):
    builds = False

    def test_each_place_counts_on_the_first_configure(self):
        plain = (
            'set(ARCHPOLICY_GPUS "t4;a100")\nset(ARCHPOLICY max-perf)\nset(ARCHPOLICY_CLOSED ON)'
        )
        cached = plain.replace(")", ' CACHE STRING "")')
        # Without those settings, this request is refused.
        self.project(MODULE, "archpolicy_select(GPUS k80 a100)", PROJECT, LIBRARY)
        for name, text in [
            ("CMAKE_TOOLCHAIN_FILE", cached),
            ("CMAKE_TOOLCHAIN_FILE", plain),
            ("CMAKE_PROJECT_INCLUDE", plain),
        ]:
            with self.subTest(name, text=text):
                self.build_folder = self.folder / f"{name}{len(text)}"
                for arguments in ([f"-D{name}={self.write('site.cmake', text)}"], []):
                    self.assertNotIn("Warning", self.configure(*arguments))
                    self.assertEqual(self.compiled(), ["sm_75", "sm_80"])
        self.project(MODULE, SELECT, PROJECT, "set(ARCHPOLICY_MIN 9.0)", LIBRARY)
        self.assertIn("ARCHPOLICY_MIN=9.0 came after the list was made", self.configure())

    def test_numbers(self):
        loop = 'foreach(number IN LISTS CMAKE_CUDA_ARCHITECTURES)\nmath(EXPR x "${number} * 10")'
        self.project(PROJECT, loop, "endforeach()", LIBRARY)
        options = ["-DARCHPOLICY=max-perf", "-DARCHPOLICY_NUMBERS=ON", self.without_editing()]
        for arguments in (options, []):
            self.assertNotIn("Warning", self.configure(*arguments))
            self.assertEqual(self.compiled(), sorted(self.suggested("max-perf")["images"]))

    def test_a_build_without_cuda_builds_no_helper(self):
        self.executable = None
        self.project(MODULE, "archpolicy_select(STRICT)", "project(app NONE)")
        self.assertNotIn("Warning", self.configure("-DAPP_GPUS=80"))
        self.assertNotIn("all-major", (self.build_folder / "CMakeCache.txt").read_text())
        self.assertIn("max-perf reached no target", self.configure("-DARCHPOLICY=max-perf"))
        self.configure("-DARCHPOLICY_STRICT=ON", code=1)
        self.assertFalse((self.build_folder / "CMakeFiles/ArchPolicy").exists())


class Force(ProjectCase):
    builds = False

    def test_it_replaces_each_list_or_names_what_it_cannot_reach(self):
        self.project(
            PROJECT,
            "set(CMAKE_CUDA_ARCHITECTURES 75)",
            LIBRARY,
            "add_library(own kernel.cu)",
            "set_property(TARGET own PROPERTY CUDA_ARCHITECTURES 86 ${OWN})",
            "target_compile_definitions(own PRIVATE ${MACRO})",
            "target_compile_options(own PRIVATE ${FLAG})",
        )
        force = ["-DARCHPOLICY_FORCE=ON", "-DARCHPOLICY_GPUS=a100,h100", self.without_editing()]
        self.assertNotIn("Warning", self.configure(*force, "-DMACRO=THREADS=86"))
        for target in ("kernels", "own"):
            self.assertEqual(self.compiled(target), images_of(PORTABLE))
        output = self.configure("-DMACRO=MIN_ARCH=860", "-DOWN=90a-real")
        self.assertIn("did not reach the macro MIN_ARCH=860", output)
        self.assertIn("-DARCHPOLICY_ALSO=90a-real", output)
        self.assertNotIn("Warning", self.configure("-DMACRO=", "-DARCHPOLICY_ALSO=90a-real"))
        output = self.configure("-DFLAG=-gencode=arch=compute_75,code=sm_75")
        self.assertRegex(output, "did not reach the target own.*sm_75 in COMPILE_OPTIONS")
        self.configure("-DARCHPOLICY_STRICT=ON", code=1)


class Superbuild(ProjectCase):
    def test_the_placeholder_is_refused_and_compiler_makes_the_list(self):
        self.write(
            "source/inner/CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.20)\nproject(inner NONE)\n"
            'message(STATUS "got ${CMAKE_CUDA_ARCHITECTURES}.")',
        )
        self.project(
            MODULE,
            SELECT,
            "project(outer NONE)\ninclude(ExternalProject)",
            'ExternalProject_Add(inner SOURCE_DIR ${CMAKE_SOURCE_DIR}/inner INSTALL_COMMAND ""',
            'CMAKE_CACHE_ARGS "-DCMAKE_CUDA_ARCHITECTURES:STRING=${CMAKE_CUDA_ARCHITECTURES}")',
        )
        self.assertIn("archpolicy_select(COMPILER", self.configure(code=1))
        self.assertNotIn("all-major", (self.build_folder / "CMakeCache.txt").read_text())
        output = self.configure(f"-DMORE=COMPILER;{self.nvcc}", "-DARCHPOLICY=portable", "-Wno-dev")
        self.assertNotIn("Warning", output)
        self.assertIn(f"got {PORTABLE}.", self.build().stdout)

"""Projects with ways of their own to choose a list: keywords, options, and other formats."""

from cmake_project import LIBRARY, MODULE, ONNXRUNTIME, PROJECT, ProjectCase, images_of

SELECT = "archpolicy_select(POLICY portable)"
# The scheme of rapids-cmake: park the variable at OFF, and expand a keyword after project().
PARK = """
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES OR CMAKE_CUDA_ARCHITECTURES STREQUAL "HOUSE")
    set(CMAKE_CUDA_ARCHITECTURES OFF)
    set(CMAKE_PROJECT_app_INCLUDE ${CMAKE_SOURCE_DIR}/expand.cmake)
endif()
"""
EXPAND = """
set(CMAKE_CUDA_ARCHITECTURES "{0}" CACHE STRING "CUDA architectures")
set(CMAKE_CUDA_ARCHITECTURES "{0}")
""".format
HOUSE = "80-real;90a-real;90"
# The scheme of xgboost: an option that counts only while the variable is undefined.
OPTION = """
project(app NONE)
if(DEFINED CMAKE_CUDA_ARCHITECTURES)
    unset(GPU_COMPUTE_VER)
    unset(GPU_COMPUTE_VER CACHE)
else()
    set(GPU_COMPUTE_VER "" CACHE STRING "Compute versions")
endif()
enable_language(CUDA)
if(DEFINED GPU_COMPUTE_VER)
    unset(CMAKE_CUDA_ARCHITECTURES CACHE)
    set(CMAKE_CUDA_ARCHITECTURES ${GPU_COMPUTE_VER})
endif()
"""


class Keywords(ProjectCase):
    builds = False
    PLACES = {
        "first": [MODULE, SELECT, PARK, PROJECT],
        "between": [PARK, MODULE, SELECT, PROJECT],
        "last": [PARK, PROJECT, MODULE, SELECT],
    }

    def check_twice(self, arguments, expected):
        for given in (arguments, []):
            output = self.configure(*given)
            self.assertEqual(self.compiled(), images_of(expected), output)
            self.assertIn(f"ArchPolicy: {expected} (", output)
            self.assertNotIn("Warning", output)

    def test_each_place(self):
        self.write("source/expand.cmake", EXPAND(HOUSE))
        portable, fastest = (self.suggested(name)["list"] for name in ("portable", "max-perf"))
        for place, lines in self.PLACES.items():
            with self.subTest(place):
                self.project(*lines, LIBRARY)
                default = portable if place == "first" else HOUSE
                self.build_folder = self.folder / place
                self.check_twice([], default)
                self.check_twice(["-DCMAKE_CUDA_ARCHITECTURES=HOUSE"], HOUSE)
                self.build_folder = self.folder / f"{place} asked"
                self.check_twice(["-DARCHPOLICY=max-perf"], fastest)
                self.check_twice(["-DARCHPOLICY="], default)

    def test_what_a_keyword_expands_to_is_judged(self):
        self.write("source/expand.cmake", EXPAND(ONNXRUNTIME))
        self.project(*self.PLACES["first"], LIBRARY)
        output = self.configure("-DCMAKE_CUDA_ARCHITECTURES=HOUSE", code=1)
        self.assertIn("specific-ptx-tail", output)
        self.assertIn("[syntax]", self.configure("-DCMAKE_CUDA_ARCHITECTURES=HOSUE", code=1))


class OwnOption(ProjectCase):
    builds = False

    def test_the_builders_value_is_not_lost(self):
        self.project(MODULE, SELECT, OPTION, LIBRARY)
        portable = self.suggested()["list"]
        for arguments, expected, status in [
            (["-DGPU_COMPUTE_VER=86"], "86", "GPU_COMPUTE_VER=86 decides"),
            ([], "86", "GPU_COMPUTE_VER=86 decides"),
            (["-UGPU_COMPUTE_VER"], portable, "from POLICY"),
            (["-DGPU_COMPUTE_VER=80;89"], "80;89", "GPU_COMPUTE_VER=80;89 decides"),
            (["-UGPU_COMPUTE_VER", "-DHOST_ARCH=64"], portable, "from POLICY"),
        ]:
            with self.subTest(arguments):
                self.assertIn(status, self.configure(*arguments))
                self.assertEqual(self.compiled(), images_of(expected))

    def test_an_option_with_an_unlikely_name_is_named_when_it_is_dropped(self):
        self.project(MODULE, SELECT, OPTION.replace("GPU_COMPUTE_VER", "CARDS"), LIBRARY)
        self.assertIn("has dropped -DCARDS=86", self.configure("-DCARDS=86", "-DJOBS=80"))

    def test_the_policy_can_fill_it_in(self):
        select = "archpolicy_select(GPUS a100 h100 OUTPUT GPU_COMPUTE_VER FORMAT numbers)"
        self.project(MODULE, select, OPTION, LIBRARY)
        self.assertNotIn("Warning", self.configure())
        self.assertEqual(self.compiled(), images_of("80;90"))
        self.configure("-DGPU_COMPUTE_VER=80;86;90")
        self.assertEqual(self.compiled(), images_of("80;86;90"))


class Formats(ProjectCase):
    builds = False

    def test_output(self):
        select = "archpolicy_select(GPUS a100 h100 ${MORE})"
        self.project(PROJECT, MODULE, select, 'message(STATUS "<${list}>")', LIBRARY)
        flags = self.suggested("--gpus=a100,h100", "--format=nvcc")["formatted"]
        for form, expected in {
            "cmake": "80-real;90-real;90-virtual",
            "numbers": "80;90",
            "nvcc": flags,
            "torch": "8.0;9.0+PTX",
        }.items():
            self.assertIn(f"<{expected}>", self.configure(f"-DMORE=OUTPUT;list;FORMAT;{form}"))
        self.assertIn("<8.0+PTX>", self.configure("-DCMAKE_CUDA_ARCHITECTURES=80"))
        self.assertIn("needs an OUTPUT", self.configure("-DMORE=FORMAT;torch", code=1))
        self.assertIn("'yaml'", self.configure("-DMORE=OUTPUT;list;FORMAT;yaml", code=1))

"""archpolicy_validate, the end-of-configure check, and the helper."""

import shutil

from cmake_project import LIBRARY, MODULE, ONNXRUNTIME, ProjectCase
from support import ROOT, TOOL, run


class Validate(ProjectCase):
    builds = False

    def test_before_any_project_and_in_a_script(self):
        call = "archpolicy_validate(LIST ${LIST} ${MORE})"
        self.project(MODULE, call, "project(app NONE)")
        self.assertIn("fix:", self.configure(f"-DLIST={ONNXRUNTIME}", code=1))
        self.assertNotIn("Warning", self.configure("-DMORE=CLOSED"))
        self.assertIn("no-ptx", self.configure("-DLIST=80-real", "-DMORE="))
        self.assertIn("A100", self.configure("-DLIST=90", "-DMORE=GPUS;a100", code=1))
        self.assertIn("LIST", self.configure("-DLIST=", "-DMORE=", code=1))
        script = self.write("script.cmake", MODULE + call)
        run(self.cmake, f"-DARCHPOLICY_EXECUTABLE={TOOL}", "-DLIST=90", "-P", script)
        run(self.cmake, f"-DARCHPOLICY_EXECUTABLE={TOOL}", "-DLIST=90a", "-P", script, code=1)


class EndOfConfigure(ProjectCase):
    builds = False

    def test_final_lists(self):
        self.write("source/host.c", "")
        self.write(
            "source/dependency/CMakeLists.txt", f"project(dependency CUDA)\n{self.bad('theirs')}"
        )
        self.write("source/part/CMakeLists.txt", self.bad("part"))
        start = [MODULE, "archpolicy_select(MIN 9.0)", "project(app C CUDA)"]
        overwrite = f'set(CMAKE_CUDA_ARCHITECTURES "{ONNXRUNTIME}")'
        property = "set_property(TARGET kernels PROPERTY {})".format
        late = (
            "cmake_language(DEFER CALL set_property TARGET kernels PROPERTY CUDA_ARCHITECTURES 90a)"
        )
        for parts, code, words in [
            ([overwrite, LIBRARY], 1, "refuses the list of the target kernels"),
            ([LIBRARY, late], 1, "specific-ptx-tail"),
            (["add_subdirectory(part)"], 1, "target part"),
            (["add_subdirectory(dependency)"], 0, "about the list of the target theirs"),
            (["add_subdirectory(dependency)", "add_subdirectory(part)"], 1, "target part"),
            (["set(CMAKE_CUDA_ARCHITECTURES 90)", LIBRARY], 0, "overrides the selected list"),
            ([overwrite, "add_library(host host.c)"], 0, None),
            ([LIBRARY, property("CUDA_ARCHITECTURES OFF")], 0, "default-arch"),
            ([LIBRARY, property("CUDA_ARCHITECTURES 90")], 0, None),
            ([overwrite, LIBRARY, property("ARCHPOLICY_CLOSED ON")], 0, None),
            (
                [LIBRARY, property("CUDA_ARCHITECTURES 90a")]
                + [property("ARCHPOLICY_ALLOW specific-ptx-tail")],
                0,
                None,
            ),
        ]:
            with self.subTest(parts):
                self.project(*start, *parts)
                output = self.configure(code=code)
                if words:
                    self.assertIn(words, output)
                else:
                    self.assertNotIn("Warning", output)
        self.project(*start, "add_subdirectory(dependency)")
        self.assertIn("-DARCHPOLICY_STRICT=ON stops it", self.configure())
        self.assertIn("target theirs", self.configure("-DARCHPOLICY_STRICT=ON", code=1))

    def bad(self, name):
        return (
            f"add_library({name} ../kernel.cu)\n"
            f'set_property(TARGET {name} PROPERTY CUDA_ARCHITECTURES "90a")'
        )


class Helper(ProjectCase):
    def test_a_vendored_copy_builds_it_once_and_again_when_it_changes(self):
        self.executable = None
        self.source = self.folder / "source"
        self.build_folder = self.folder / "a build"
        vendored = self.source / "third party [1]/ArchPolicy"
        for part in ("cmake", "tool"):
            shutil.copytree(ROOT / part, vendored / part)
        include = f'include("{vendored}/cmake/ArchPolicy.cmake")'
        self.project(include, "archpolicy_validate(LIST 90)", "project(app NONE)")
        self.assertIn("built its helper", self.configure())
        self.assertNotIn("built its helper", self.configure())

        broken = vendored / "tool/model/hardware/gpu.h"
        broken.write_text("#error broken\n")
        output = self.configure("-DARCHPOLICY_HOST_C_COMPILER=cc", code=1)
        self.assertIn("could not build its helper", output)
        self.assertIn("#error broken", output)

    def test_a_wrong_executable(self):
        self.project(MODULE, "archpolicy_validate(LIST 90)", "project(app NONE)")
        self.configure()
        self.assertIn("does not exist", self.configure("-DARCHPOLICY_EXECUTABLE=/no/tool", code=1))
        self.assertIn("no report", self.configure(f"-DARCHPOLICY_EXECUTABLE={self.cmake}", code=1))

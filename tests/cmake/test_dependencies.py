"""Lists on their way down to a subproject, and up from a static library."""

from cmake_project import LIBRARY, MODULE, PROJECT, ProjectCase


class Inherited(ProjectCase):
    builds = False

    def test_a_subprojects_request_is_checked_against_the_parents_list(self):
        self.write(
            "source/lib/CMakeLists.txt",
            "archpolicy_select(STRICT ${THEIRS})\nproject(lib CUDA)\nadd_library(lib ../kernel.cu)",
        )
        self.project(
            MODULE, "archpolicy_select(${OURS})", "project(app NONE)", "add_subdirectory(lib)"
        )
        self.assertIn("sm_75 [required-feature]", self.configure("-DTHEIRS=REQUIRES;8.0", code=1))
        self.assertNotIn("Warning", self.configure("-DOURS=REQUIRES;8.0"))
        self.assertNotIn("sm_75", self.compiled("lib"))
        self.assertRegex(self.configure("-DTHEIRS=GPUS;t4"), r"T4 .*\[uncovered-gpu\]")
        self.configure("-DARCHPOLICY_STRICT=ON", code=1)


class StaticLibraries(ProjectCase):
    def test_a_linked_one_and_an_installed_one(self):
        user = "add_library(user SHARED kernel.cu)\ntarget_link_libraries(user PRIVATE between)"
        between = "add_library(between INTERFACE)\ntarget_link_libraries(between INTERFACE kernels)"
        self.project(
            MODULE,
            "archpolicy_select(GPUS t4 a100 STRICT)",
            PROJECT,
            LIBRARY.replace("SHARED", "STATIC"),
            "set_property(TARGET kernels PROPERTY CUDA_ARCHITECTURES 80)",
            "set_property(TARGET kernels PROPERTY ARCHPOLICY_ALLOW ${OWN})",
            "install(TARGETS kernels EXPORT kernels DESTINATION lib)",
            "install(EXPORT kernels FILE kernelsConfig.cmake DESTINATION lib/cmake/kernels)",
        )
        prefix = self.folder / "prefix"
        self.configure("-DOWN=uncovered-gpu", f"-DCMAKE_INSTALL_PREFIX={prefix}")
        self.build("--target", "install")

        self.write("source/found/CMakeLists.txt", f"find_package(kernels REQUIRED)\n{between}")
        self.write(
            "source/own/CMakeLists.txt",
            "project(own CUDA)\nset(CMAKE_CUDA_ARCHITECTURES 80)\n"
            f"add_library(kernels STATIC ../kernel.cu)\n{between}",
        )
        self.project(
            MODULE, "archpolicy_select(STRICT)", PROJECT, "add_subdirectory(${PART})", user
        )
        for part in ("found", "own"):
            quiet = ["-DARCHPOLICY_MIN="]
            output = self.configure(f"-DPART={part}", f"-DCMAKE_PREFIX_PATH={prefix}", *quiet)
            self.assertIn(
                "kernels has no code for T4 (7.5): its list is 80-real;80-virtual", output
            )
            self.assertNotIn("has no code", self.configure("-DARCHPOLICY_MIN=8.0"))
        self.configure("-DPART=found", "-DARCHPOLICY_MIN=", "-DARCHPOLICY_STRICT=ON", code=1)

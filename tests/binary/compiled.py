"""Checks on what a real nvcc builds, for the one on PATH and for each toolkit of the matrix."""

import re
import struct
import unittest

from inspection import KERNEL, NO_KERNEL, InspectCase, cuobjdump_counts, gencode, messages, visible
from support import program, provided, rules, run

IMAGES = gencode("sm_80", "sm_90a", "compute_90")
LIST = "80-real;90a-real;90-virtual"
FLEET = "7.5,8.6,9.0,12.0"
VERDICTS = "none cubin cubin jit"


def without_section_table(data):
    return data[:40] + struct.pack("<Q", 0) + data[48:60] + bytes(4) + data[64:]


class CompiledCase(InspectCase):
    def compiler(self):
        return program("nvcc")

    def setUp(self):
        super().setUp()
        self.path = self.compiler()
        release = re.search(r"release (\d+)\.(\d+)", run(self.path, "--version").stdout)
        self.version = tuple(map(int, release.groups()))
        self.write("scale.cu", KERNEL)
        self.write("main.cu", NO_KERNEL)

    def nvcc(self, output, *arguments):
        result = run(self.path, "-o", output, *arguments, cwd=self.folder, code=None)
        if "linker library load error" in result.stderr:
            raise unittest.SkipTest("this toolkit lacks the library for LTO links")
        self.assertEqual(result.returncode, 0, result.stderr)
        return output

    def assert_built_as_listed(self, name, verdicts=VERDICTS):
        for minimal in (False, True):
            with self.subTest(name, minimal=minimal):
                report = self.inspect(name, "--expect", LIST, "--closed", minimal=minimal)
                self.assertEqual(rules(report), [])
                self.assertEqual(self.verdicts(name, FLEET, minimal=minimal), verdicts)
                for more, image in ((";86-real", "sm_86"), (";80-virtual", "compute_80")):
                    if name != "link.o" or image == "sm_86":
                        report = self.inspect(
                            name, "--expect", LIST + more, code=1, minimal=minimal
                        )
                        self.assertRegex(messages(report, "missing-image"), "lacks? " + image)

    def check_whole_programs(self):
        self.nvcc("scale.o", "-c", "scale.cu", "-Xcompiler=-fPIC", *IMAGES)
        self.nvcc("main.o", "-c", "main.cu", *IMAGES)
        # With no target named, nvcc's link adds an empty fatbin for its default one.
        self.nvcc("program", "scale.o", "main.o")
        self.nvcc("packed.so", "-shared", "scale.o", "-Xfatbin=-compress-all")
        run("strip", "packed.so", cwd=self.folder)
        run("ar", "rcs", "static.a", "main.o", "scale.o", cwd=self.folder)
        self.nvcc("bare", "-fatbin", "scale.cu", *IMAGES)
        self.write("tableless", without_section_table((self.folder / "program").read_bytes()))
        for name in ("scale.o", "program", "packed.so", "static.a", "bare", "tableless"):
            self.assert_built_as_listed(name)
        for minimal in (False, True):
            self.assert_refused("main.o", "no device code", "--expect", LIST, minimal=minimal)
        report = self.inspect("program", "--expect", "80-real;90-virtual")
        self.assertRegex(messages(report, "extra-image"), r"\(scale\.cu.* sm_90a,")

    def check_relocatable_code(self):
        self.nvcc("scale.o", "-dc", "scale.cu", *IMAGES)
        self.nvcc("main.o", "-c", "main.cu", *IMAGES)
        self.nvcc("link.o", "-dlink", "scale.o", *IMAGES)
        self.nvcc("program", "scale.o", "main.o", *IMAGES)
        run("strip", "program", "-o", "stripped", cwd=self.folder)
        run("ar", "rcs", "resolved.a", "scale.o", "link.o", cwd=self.folder)
        for name in ("scale.o", "program", "stripped", "resolved.a"):
            self.assert_built_as_listed(name)
        self.assert_built_as_listed("link.o", "unknown cubin cubin unknown")
        self.write("tableless", without_section_table((self.folder / "program").read_bytes()))
        self.assertEqual(self.verdicts("tableless", FLEET), VERDICTS)
        # The inputs' cubin for 8.0 is left over, but the link has none.
        self.nvcc("narrow", "scale.o", "main.o", *gencode("sm_90a"))
        self.assertEqual(self.verdicts("narrow", FLEET), "none none cubin jit")

    def check_link_time_optimisation(self):
        self.nvcc("scale.o", "-dc", "scale.cu", *gencode("lto_80", "lto_90a", "compute_90"))
        self.assert_built_as_listed("scale.o", "none unknown unknown jit")
        self.nvcc("main.o", "-c", "main.cu", *IMAGES)
        self.nvcc("program", "-dlto", "scale.o", "main.o", *gencode("sm_80", "sm_90a"))
        self.assert_built_as_listed("program")

    def check_large_images(self):
        table = "__device__ char table[1 << 20] = {1};\n"
        self.write("kernel.cu", table + "__global__ void look(char *c) { *c = table[*c]; }\n")
        self.write("data.cu", table)
        for name, content, names in (("kernel", "kernels", ["look"]), ("data", "data", [])):
            self.nvcc(name, "-fatbin", name + ".cu", *gencode("sm_80"), "-Xfatbin=-compress-all")
            (group,) = self.inspect(name)["files"][0]["groups"]
            self.assertEqual((group["content"], group["names"]), (content, names))

    def check_bare_images(self):
        targets = ["80", "90", "90a"]
        targets += ["100", "100a"] if self.version >= (12, 8) else []
        targets += ["100f"] if self.version >= (12, 9) else []
        for target in targets:
            self.nvcc("text", "-ptx", "scale.cu", f"-arch=compute_{target}")
            self.nvcc("binary", "-cubin", "scale.cu", f"-arch=sm_{target}")
            for name, image in (("text", "compute_"), ("binary", "sm_")):
                found = self.inspect(name, "--closed", minimal=True)["files"][0]
                self.assertEqual(found["images"], {image + target: 1})
                self.assertEqual(found["groups"][0]["names"], ["scale"])
                built_by = found["groups"][0].get("cuda", "0.0")
                self.assertLessEqual(tuple(map(int, built_by.split("."))), self.version)


class ToolkitCase(CompiledCase):
    """A subclass names the toolkit."""

    toolkit = None

    def compiler(self):
        return provided("cuda", self.toolkit) / "bin/nvcc"

    def compressions(self):
        modes = ("none", "speed", "balance", "size") if self.version >= (12, 8) else ()
        return [[], ["-Xfatbin=-compress-all"], *([f"--compress-mode={m}"] for m in modes)]

    def assert_counts_match(self, name):
        found = self.inspect(name, "--closed")["files"][0]
        ours = visible([found["images"], found["leftover_images"]])
        theirs = cuobjdump_counts(self.folder / name, "-all")
        # cuobjdump goes by the cubin, where this nvlink leaves out the a that its fatbin has.
        if self.version == (12, 4) and "sm_90" in theirs:
            theirs["sm_90a"] += theirs.pop("sm_90")
        self.assertEqual(ours, theirs, name)

    def test_whole_programs(self):
        self.check_whole_programs()

    def test_relocatable_code(self):
        self.check_relocatable_code()

    def test_link_time_optimisation(self):
        self.check_link_time_optimisation()

    def test_bare_images(self):
        self.check_bare_images()

    def test_large_images(self):
        self.check_large_images()

    def test_each_compression(self):
        for flags in [*self.compressions(), ["-G"], ["-lineinfo"]]:
            with self.subTest(flags=flags):
                self.nvcc("program", "scale.cu", "main.cu", *IMAGES, *flags)
                report = self.inspect("program", "--expect", LIST, "--details")
                self.assertEqual(rules(report), [])
                groups = report["files"][0]["groups"]
                self.assertEqual([g["fatbins"] for g in groups if g["content"] != "empty"], [1])

    def test_counts_equal_cuobjdump(self):
        # cuobjdump stops with "Invalid ELF" at the sm_90 cubins of CUDA 12.0.
        names = ["sm_80", "sm_86", "compute_80"]
        names += ["sm_90a", "compute_90a"] if self.version >= (12, 4) else []
        names += ["sm_100f", "sm_120a", "compute_100f"] if self.version >= (12, 9) else []
        for flags in [*self.compressions(), ["-rdc=true"]]:
            with self.subTest(flags=flags):
                self.nvcc("program", "scale.cu", "main.cu", *gencode(*names), *flags)
                self.assert_counts_match("program")
        self.nvcc("lto.o", "-dc", "scale.cu", *gencode("lto_80", "compute_80"))
        self.assert_counts_match("lto.o")
        self.assert_counts_match(self.nvcc("lto", "-dlto", "-arch=sm_80", "lto.o", "main.cu"))

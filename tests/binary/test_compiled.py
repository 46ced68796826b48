"""inspect on what the nvcc on PATH builds."""

from compiled import FLEET, IMAGES, LIST, VERDICTS, CompiledCase
from inspection import gencode, messages
from support import program, rules, run


class WholePrograms(CompiledCase):
    def test_every_kind_of_file(self):
        self.check_whole_programs()

    def test_feature_kernels(self):
        self.write("hopper.cu", "__global__ void fast() {}\n")
        self.nvcc("scale.o", "-c", "scale.cu", *IMAGES)
        self.nvcc("hopper.o", "-c", "hopper.cu", *gencode("sm_90a"))
        run("ar", "rcs", "both.a", "scale.o", "hopper.o", cwd=self.folder)
        report = self.inspect("both.a", "--gpus", "a100")
        self.assertIn("(hopper.o) with only sm_90a", messages(report, "partial-coverage"))
        options = ("--expect", LIST, "--restricted", "90a-real", "--gpus", "a100,h100", "--strict")
        self.assertEqual(rules(self.inspect("scale.o", "hopper.o", *options, minimal=True)), [])


class SeparableCompilation(CompiledCase):
    def test_objects_and_links(self):
        self.check_relocatable_code()

    def test_a_link_for_the_wrong_target_is_not_fine(self):
        self.write("other.cu", "__global__ void other() {}\nint main() {}\n")
        self.nvcc("scale.o", "-dc", "scale.cu", *gencode("sm_90"))
        self.nvcc("other.o", "-c", "other.cu", *gencode("sm_80", "sm_90"))
        self.nvcc("program", "scale.o", "other.o", *gencode("sm_80"))
        self.assertEqual(self.verdicts("program", "8.0,9.0"), "partial partial")


class BareImages(CompiledCase):
    def test_cubins_and_ptx(self):
        self.check_bare_images()

    def test_large_images(self):
        self.need_full_build()
        self.check_large_images()

    def test_damage_to_a_compressed_image(self):
        self.need_full_build()
        self.nvcc("packed", "-fatbin", "scale.cu", *gencode("sm_80"), "-Xfatbin=-compress-all")
        data = (self.folder / "packed").read_bytes()
        self.assert_refused(data[:100] + bytes(len(data) - 100), "damaged")


class OtherHosts(CompiledCase):
    """Real fatbins, in files that LLVM's linker makes for other hosts."""

    def assemble(self, target, flags):
        self.nvcc("bare", "-fatbin", "scale.cu", *IMAGES)
        self.write("host.s", f'.section .nv_fatbin,"{flags}"\n.balign 8\n.incbin "bare"\n')
        run(program("clang"), "-target", target, "-c", "host.s", "-o", "host.o", cwd=self.folder)

    def test_aarch64(self):
        self.assemble("aarch64-linux-gnu", "a")
        run(program("ld.lld"), "-shared", "host.o", "-o", "host.so", cwd=self.folder)
        self.assert_built_as_listed("host.so")
        report = self.inspect("host.so")
        self.assertEqual(report["platform"], "aarch64")
        self.assertIn("12.1", [gpu["cc"] for gpu in report["gpus"]])
        self.assertEqual(self.inspect("host.so", "--platform", "x86_64")["platform"], "x86_64")

    def test_windows(self):
        self.assemble("x86_64-pc-windows-msvc", "dr")
        linker = program("lld-link")
        run(linker, "/dll", "/noentry", "host.o", "/out:host.dll", cwd=self.folder)
        run(linker, "/lib", "host.o", "/out:static.lib", cwd=self.folder)
        for name in ("host.o", "host.dll", "static.lib"):
            self.assertEqual(self.verdicts(name, FLEET, minimal=True), VERDICTS)

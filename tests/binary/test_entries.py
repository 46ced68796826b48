"""--concat, tile kernels, and PTX under a header that is not its own."""

import json

from inspection import KERNEL, InspectCase, gencode, messages
from support import ROOT, rules, statuses
from synthetic import container, entry, library, ptx

CORPUS = ROOT / "tests/fuzz/corpus"


class Concat(InspectCase):
    def test_every_image_is_seen(self):
        images = ["sm_80", "sm_86", "sm_90a", "sm_100f", "sm_103", "compute_80", "compute_120"]
        expected = ",".join(images)
        for flags in ([], ["-lineinfo", "--compress-mode=speed"]):
            flags = ["-fatbin", "--concat", *gencode(*images), *flags]
            name = self.compile(KERNEL, *flags, cuda="13.5")
            for minimal in (False, True):
                report = self.inspect(name, "--expect", expected, "--strict", minimal=minimal)
                self.assertEqual(sorted(report["files"][0]["images"]), sorted(images))
            self.need_full_build()
            report = self.inspect(name, "--kernel=scale", "--gpus=t4,h100,b300", code=1)
            (kernel,) = report["files"][0]["kernels"]
            self.assertEqual([gpu["state"] for gpu in kernel["gpus"]], ["absent", "real", "real"])

    def test_damage(self):
        data = (CORPUS / "fatbin/concat.fatbin").read_bytes()
        self.assertEqual(self.verdicts(data, "a100,h100"), "cubin none")
        self.assert_refused(data[:-9], "damaged")
        for offset in (0x40, 0x48 + 3, 0x48 + 10):  # the count, a mark, a size
            self.assert_refused(data[: 16 + offset] + b"\x7f" + data[17 + offset :], "malformed")


class Tile(InspectCase):
    """The files are of a source with a tile kernel and an ordinary one, by nvcc 13.5."""

    def test_a_correct_build_lacks_only_the_t4(self):
        options = ("--expect=75-real;80-real;100", "--gpus=t4,a100,b200,b300")
        for name in ("tile.o", "tile.so"):
            report = self.inspect((CORPUS / "elf" / name).read_bytes(), *options)
            self.assertEqual(" ".join(statuses(report).values()), "partial cubin cubin jit")
            self.assertEqual(rules(report), ["jit-only", "partial-coverage"])
        self.inspect("input", "--expect=75-real;80-real;90-real;100", code=1)

    def test_a_build_for_the_t4_alone_has_no_tile_code(self):
        report = self.inspect((CORPUS / "elf/tile-75.o").read_bytes(), "--gpus=t4")
        self.assertIn("tile kernels", messages(report, "partial-coverage"))


class Mislabelled(InspectCase):
    def test_the_header_chooses_and_the_text_fails(self):
        wrong = entry("compute_90", text=ptx("90a"))
        data = library(container(entry("compute_80"), wrong))
        self.assertEqual(self.verdicts(data, "a100,h100,rtx5090"), "jit jit none")
        report = self.inspect(data, "--gpus=rtx5090", code=1)
        self.assertIn("CUDA_ERROR_INVALID_PTX", messages(report, "uncovered-gpu"))
        self.assertEqual(self.verdicts(container(wrong, entry("compute_100")), "rtx5090"), "jit")
        self.need_full_build()
        self.write("saved", json.dumps(report))
        self.report("diff", "80", "saved", "--gpus=rtx5090", code=1)

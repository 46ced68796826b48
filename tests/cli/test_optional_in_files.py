"""--optional-gpus for built files, which tell their own toolkit and CPU."""

import sys

from support import ROOT, Case, rules, statuses

sys.path.append(str(ROOT / "tests/binary"))
from synthetic import AARCH64, fatbin, library

CUDA_12_4, CUDA_12_8, CUDA_13_0 = (8, 4), (8, 7), (9, 0)  # the PTX version that each writes
FLEET = ("--gpus=a100", "--optional-gpus=v100,rtx5090", "--closed")


class OptionalGpus(Case):
    def built(self, name, images, isa, **options):
        """The PTX tells the toolkit, and serves only 9.0."""
        self.write(name, library(fatbin(images + " compute_90a", isa=isa), **options))
        return name

    def uncovered(self, *arguments):
        findings = self.report("inspect", *arguments, code=None)["findings"]
        return {(f["path"], cc) for f in findings if f["severity"] == "error" for cc in f["gpus"]}

    def test_each_file_is_judged_by_its_own_toolkit(self):
        old, new = (
            self.built("old.so", "sm_80", CUDA_12_4),
            self.built("new.so", "sm_80", CUDA_13_0),
        )
        self.assertEqual(self.uncovered(old, *FLEET), {(old, "7.0")})
        self.assertEqual(self.uncovered(old, new, *FLEET), {(old, "7.0"), (new, "12.0")})
        self.assertEqual(self.uncovered(new, "--cuda=12.4", *FLEET), {(new, "12.0")})
        report = self.report("inspect", self.built("good.so", "sm_70 sm_80", CUDA_12_4), *FLEET)
        self.assertEqual(statuses(report), {"7.0": "cubin", "8.0": "cubin"})

    def test_all_count_if_the_toolkit_is_unknown(self):
        self.write("a.so", library(fatbin("sm_80")))
        self.assertEqual(self.uncovered("a.so", *FLEET), {("a.so", "7.0"), ("a.so", "12.0")})

    def test_a_jetson_counts_only_in_a_file_for_arm(self):
        fleet = ("--gpus=a100", "--optional-gpus=thor", "--closed")
        self.assertEqual(self.uncovered(self.built("x86.so", "sm_80", CUDA_13_0), *fleet), set())
        arm = self.built("arm.so", "sm_80", CUDA_13_0, machine=AARCH64)
        self.assertEqual(self.uncovered(arm, *fleet), {(arm, "11.0")})

    def test_diff_goes_by_the_new_side(self):
        old = self.built("old.so", "sm_70 sm_80", CUDA_12_8)
        self.report("diff", old, self.built("new.so", "sm_80", CUDA_13_0), *FLEET)
        lost = self.report("diff", old, self.built("same.so", "sm_80", CUDA_12_8), *FLEET, code=1)
        self.assertEqual(rules(lost, "error"), ["lost-gpu"])
        self.tool("diff", "70;80", "80", "--cuda=13.0", *FLEET)
        self.tool("diff", "70;80", "80", "--cuda=12.8", *FLEET, code=1)

    def test_size_keeps_their_images(self):
        report = self.report("size", self.built("a.so", "sm_70 sm_80", CUDA_12_8), *FLEET)
        without = {row["image"]: row["without"] for row in report["targets"]}
        self.assertEqual(without["sm_70"], [{"cc": "7.0", "status": "none"}])

    def test_the_declaration_gives_them(self):
        self.need_full_build()
        self.write(".archpolicy.yaml", "policy: portable\ngpus: a100\noptional_gpus: v100\n")
        name = self.built("a.so", "sm_80", CUDA_12_8)
        for command in (["inspect", name], ["size", name], ["diff", name, name]):
            self.assertEqual(
                self.report(*command, code=None)["declared"], ["gpus", "optional_gpus"]
            )
        self.assertIn("uncovered-gpu", rules(self.report("inspect", name, code=1), "error"))

"""Builds examples/features and reads its disassembly."""

import re

from cmake_project import ProjectCase
from support import ROOT, provided, run, statuses

# Each feature's instruction, as the disassembler writes it.
OPCODES = {"wgmma": r"\bQGMMA\.", "block-scaled-mma": r"\bQMMA\.SF\."}


class FeatureExampleCase(ProjectCase):
    def check_example(self, policy, expected):
        """`expected` maps each feature to the images that must have its instruction."""
        self.source = ROOT / "examples/features"
        self.assertNotIn("Warning", self.configure(f"-DARCHPOLICY={policy}"))
        self.build()
        self.assertEqual(self.ctest("-R", "inspect")["tile.archpolicy.inspect"], "Passed")

        library, tools = self.build_folder / "libtile.so", provided("binutils") / "bin"
        promise = self.suggested(policy)
        if promise["cuda"].startswith("12."):  # the newest tools refuse its oldest targets
            tools = provided("conda", "cuda-cuobjdump=12.9", "cuda-nvdisasm=12.9") / "bin"
        listing = run(tools / "cuobjdump", "-sass", library, env={"NVDISASM_PATH": tools}).stdout
        images = re.findall(r"(?s)\narch = (sm_\w+)(.*?)(?=\narch = |\Z)", listing)
        found = {
            feature: [name for name, code in images if re.search(opcode, code)]
            for feature, opcode in OPCODES.items()
        }
        self.assertEqual(found, expected)

        generic = [name for name, code in images if "generic_kernel" in code]
        self.assertCountEqual(generic, [i for i in promise["images"] if i.startswith("sm_")])
        restricted = [f"--restricted={','.join(own)}" for own in expected.values() if own]
        report = self.report("inspect", library, "--strict", *restricted)
        self.assertEqual(statuses(report["files"][0]), statuses(promise))

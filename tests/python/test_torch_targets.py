"""torch_arch_list keeps to the targets that the installed PyTorch accepts."""

import sys

from support import ROOT, TOOL, Case, run

# As in torch 2.8, which has no 10.7.
EXTENSION = """CUDA_HOME = None
def _get_cuda_arch_flags():
    supported_arches = ['9.0', '9.0a', '10.0', '10.0a',
                        '10.3', '10.3a']
"""


class Targets(Case):
    def test(self):
        self.write("torch/utils/cpp_extension.py", EXTENSION)
        call = "torch_arch_list('max-perf', cuda='13.5', gpus=['10.3', '10.7'], closed=True)"
        env = {
            "ARCHPOLICY_EXECUTABLE": TOOL,
            "PYTHONPATH": f"{self.folder}:{ROOT / 'python'}",
            "TORCH_CUDA_ARCH_LIST": None,
        }
        listed = run(sys.executable, "-c", f"import archpolicy; print(archpolicy.{call})", env=env)
        self.assertEqual(listed.stdout, "10.3;10.3a\n")

"""The built-in kernel's PTX, with the ptxas of each toolkit."""

from support import MATRIX_TOOLKITS, provided
from test_builtin_kernel import _BuiltinCase


class Toolkits(_BuiltinCase):
    def test_each_ptxas_takes_it_for_every_target(self):
        for version in MATRIX_TOOLKITS:
            with self.subTest(version):
                self.assemble_for_every_target(provided("cuda", version) / "bin/nvcc")

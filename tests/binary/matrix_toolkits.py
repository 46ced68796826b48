"""inspect on what each toolkit builds, and beside cuobjdump."""

from pathlib import Path

from compiled import ToolkitCase
from inspection import InspectCase, cuobjdump_counts, visible
from support import program, rules


class Cuda120(ToolkitCase):
    toolkit = "12.0"


class Cuda124(ToolkitCase):
    toolkit = "12.4"


class Cuda128(ToolkitCase):
    toolkit = "12.8"


class Cuda129(ToolkitCase):
    toolkit = "12.9"


class Cuda130(ToolkitCase):
    toolkit = "13.0"


class Cuda135(ToolkitCase):
    toolkit = "13.5"


class VendorLibraries(InspectCase):
    def test_counts_equal_cuobjdump_and_nothing_is_an_error(self):
        folder = Path(program("nvcc")).resolve().parent.parent / "lib64"
        if not folder.is_dir():
            self.skipTest("the toolkit has no lib64")
        report = self.inspect(str(folder))
        self.assertEqual(rules(report, "error"), [])
        self.assertTrue(report["files"])
        for found in report["files"]:
            with self.subTest(found["path"]):
                if found["images"]:
                    ours = visible([found["images"], found["leftover_images"]])
                    self.assertEqual(ours, cuobjdump_counts(found["path"], "-all"))

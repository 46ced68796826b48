"""The linker as a judge, on the fatbins of torch, vLLM and onnxruntime as they are shipped."""

import mmap
import struct

from linker_judge import LinkerCase, Pair
from synthetic import FATBIN_MAGIC
from wheels import KERNEL_LIBRARIES, kernel_library

# The linker compiles the PTX that it picks, so the smallest fatbins of each image set are taken.
OF_AN_IMAGE_SET, SMALLEST, LARGEST = 3, 4096, 2 << 20


def fatbins_of(path):
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        end = 0
        while (start := data.find(FATBIN_MAGIC, end)) >= 0:
            end = start + 16 + struct.unpack_from("<Q", data, start + 8)[0]
            if SMALLEST <= end - start <= LARGEST:
                yield data[start:end]


class RealFatbins(LinkerCase):
    def sample(self, library):
        """Pairs of a file and its images."""
        by_images = {}
        for index, fatbin in enumerate(sorted(fatbins_of(library), key=len)):
            path = self.write(f"{library.stem}-{index}.fatbin", fatbin)
            report = self.inspect(path.name, code=None)
            if "error" not in report:  # or it is empty
                by_images.setdefault(tuple(report["files"][0]["images"]), []).append(path)
        return [(p, images) for images, paths in by_images.items() for p in paths[:OF_AN_IMAGE_SET]]

    def test_the_linker_finds_an_image_where_the_tool_does(self):
        self.need_full_build()
        libraries = [kernel_library(name) for name in KERNEL_LIBRARIES]
        if not all(libraries):
            self.skipTest("cannot download the wheels")
        sample = [row for library in libraries for row in self.sample(library)]
        pairs = []
        for cuda in ("12.9", "13.0"):
            programs, targets = self.toolkit(cuda)
            for path, images in sample:
                ours = self.served(path.name, targets)
                for number in targets:
                    # A finished cubin adds nothing to a link, so only the warning tells.
                    result = self.link(programs, number, path)
                    theirs = result.returncode == 0 and "not found in" not in result.stderr
                    pairs.append(Pair(cuda, number, images, number in ours, theirs))
        print(f"{len(sample)} fatbins, {len({images for _, images in sample})} image sets")
        self.assertGreater(len(sample), 20)
        self.assert_agreement(pairs)

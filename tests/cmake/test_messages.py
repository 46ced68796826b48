"""A refusal says where the list was set, and each of its remedies works."""

import re

from cmake_project import LIBRARY, MODULE, ONNXRUNTIME, PROJECT, ProjectCase

LIST = "-DCMAKE_CUDA_ARCHITECTURES"
REMEDY = r"configure with ((?:-DARCHPOLICY_\w+=[\w,.-]+ ?)+)"


class Remedies(ProjectCase):
    builds = False

    def test_each_is_followed(self):
        self.project(MODULE, "archpolicy_select(${MORE})", PROJECT, LIBRARY)
        for more, listed, expected in [
            ("GPUS;k80;a100;h100", "", ["-DARCHPOLICY_OPTIONAL_GPUS=k80"]),
            ("GPUS;t4;h100", "89", ["-DARCHPOLICY_GPUS=8.9 -DARCHPOLICY_CLOSED=ON"]),
            ("", ONNXRUNTIME, ["-DARCHPOLICY_CLOSED=ON", "-DARCHPOLICY_ALLOW=specific-ptx-tail"]),
            ("STRICT;GPUS;h100", "80-virtual", ["-DARCHPOLICY_ALLOW=jit-only"]),
            ("REQUIRES;8.0", "75", []),
            ("", "35;90", []),
            ("", "8.6", []),
        ]:
            with self.subTest(more=more, listed=listed):
                start = ["-UARCHPOLICY_[ACGO]*", f"-DMORE={more}"]
                start.append(f"{LIST}={listed}" if listed else "-UCMAKE_CUDA_ARCHITECTURES")
                output = self.configure(*start, code=1)
                self.assertNotIn("9223372036854775807", output)
                remedies = [text.strip() for text in re.findall(REMEDY, output)]
                self.assertEqual(remedies, expected)
                fixes = [f"{LIST}={fix}" for fix in re.findall(r"fix: (\S+)", output)]
                self.assertTrue(remedies or fixes)
                for remedy in remedies + fixes:
                    self.configure(*start, *remedy.split())


class Places(ProjectCase):
    builds = False

    def test_the_file_and_the_line(self):
        start = [MODULE, "archpolicy_select()", PROJECT]
        include = "list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)\ninclude(gpus)"
        tail = "-gencode=arch=compute_90a,code=compute_90a"
        off = "set(CMAKE_CUDA_ARCHITECTURES OFF)"
        for line, lines in [
            ("set(CMAKE_CUDA_ARCHITECTURES 80-real 90a)", [include, *start, LIBRARY]),
            ("set(CMAKE_CUDA_ARCHITECTURES ${OWN})", [*start, include, LIBRARY]),
            (
                "set_property(TARGET kernels PROPERTY CUDA_ARCHITECTURES 90a)",
                [*start, LIBRARY, include],
            ),
            (f'string(APPEND CMAKE_CUDA_FLAGS " {tail}")', [*start, off, include, LIBRARY]),
        ]:
            with self.subTest(line):
                self.write(
                    "source/cmake/gpus.cmake", f"# set(CMAKE_CUDA_ARCHITECTURES 90a)\n\n{line}\n"
                )
                self.project(*lines)
                self.assertIn("(set at cmake/gpus.cmake:3)", self.configure("-DOWN=90a", code=1))

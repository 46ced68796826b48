"""What archpolicy export writes. tests/cmake/test_export.py runs the file."""

from support import Case


class Export(Case):
    def test_the_same_input_gives_the_same_bytes(self):
        self.need_full_build()
        texts = set()
        for folder in ("one", "other"):
            self.write(f"{folder}/.archpolicy.yaml", "policy: portable\nsources: src\n")
            self.write(
                f"{folder}/src/k.cu", "#if __CUDA_ARCH__ >= 890\n__device__ int x;\n#endif\n"
            )
            texts.add(self.tool("export", cwd=self.folder / folder / "src").stdout)
            texts.add(self.tool("export", "--config", f"{folder}/.archpolicy.yaml").stdout)
        (text,) = texts
        self.assertRegex(text, r"^# ArchPolicy export, version 1: declaration, cmake,")
        self.assertIn(" 89-real ", text)

    def test_options_are_not_taken_for_the_declaration(self):
        self.assertIn("version 1: options,", self.tool("export", minimal=True).stdout)
        self.need_full_build()
        self.write(".archpolicy.yaml", "policy: portable\n")
        for option in ("max-perf", "--closed"):
            result = self.tool("export", option)
            self.assertIn("version 1: options,", result.stdout)
            self.assertIn("lint will not check this file", result.stderr)

    def test_writing_over_an_old_file_keeps_its_licence_and_format(self):
        self.tool("export", "--gpus=t4", "--format=torch", "--output=a.cmake")
        licence = "# Copyright\n\n"
        path = self.write("a.cmake", licence + (self.folder / "a.cmake").read_text())
        self.assertEqual(self.tool("export", "--gpus=h100", "--output=a.cmake").stdout, "")
        expected = self.tool("export", "--gpus=h100", "--format=torch").stdout
        self.assertEqual(path.read_text(), licence + expected)
        self.tool("export", "--gpus=h1000", "--output=a.cmake", code=2)
        self.assertEqual(path.read_text(), licence + expected)

    def test_refusals(self):
        own = self.write("CMakeLists.txt", "project(app)\n")
        for arguments, words in {
            "--output=CMakeLists.txt": "not an exported file",
            "--output=absent/a.cmake": "absent/a.cmake",
            "a.cmake": "--output names the file",
            "native": "depends on the machine",
            "--format=images": "cmake, torch, nvcc or numbers",
            "--gpus=k80 --also=120-real": "from CUDA 10.2, it has no target 120",
        }.items():
            self.assertIn(words, self.tool("export", *arguments.split(), code=2).stderr)
        self.assertEqual(own.read_text(), "project(app)\n")

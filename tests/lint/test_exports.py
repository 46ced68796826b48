"""Lint keeps an exported file true to the declaration."""

from support import Case, rules

PATH = "cmake/Gpus.cmake"


class Exports(Case):
    def setUp(self):
        super().setUp()
        self.need_full_build()
        self.write(".archpolicy.yaml", "policy: portable\ngpus: [v100, a100]\n")
        self.write("CMakeLists.txt", f"include({PATH})\nproject(a CUDA)\narchpolicy_apply()\n")
        self.file = self.write(PATH, self.tool("export").stdout)

    def assert_stale_until_fixed(self, *paths):
        self.assertEqual(rules(self.report("lint", *paths, code=1)), ["stale-export"])
        self.assertIn("fixed: exported anew", self.tool("lint", "--fix", *paths).stdout)
        self.assertEqual(self.file.read_text(), self.tool("export").stdout)
        self.tool("lint", "--strict")

    def test_a_fresh_file_passes(self):
        report = self.report("lint", "--strict")
        self.assertEqual((report["findings"], report["exported_files"]), ([], 1))

    def test_a_changed_declaration(self):
        self.write(".archpolicy.yaml", "policy: portable\ngpus: [v100, a100, h100]\n")
        self.assert_stale_until_fixed(".archpolicy.yaml")

    def test_an_edited_file(self):
        self.write(PATH, self.file.read_text().replace("80", "86"))
        self.assert_stale_until_fixed()

    def test_line_ends_are_kept(self):
        self.write(PATH, self.file.read_text().replace("\n", "\r\n"))
        self.tool("lint", "--strict")
        self.write(".archpolicy.yaml", "policy: max-perf\ngpus: [a100]\n")
        self.assert_stale_until_fixed()
        self.assertNotRegex(self.file.read_bytes(), b"[^\r]\n")

    def test_a_missing_declaration(self):
        (self.folder / ".archpolicy.yaml").unlink()
        self.assertEqual(rules(self.report("lint", "--fix", code=1)), ["stale-export"])

    def test_no_config_leaves_the_file_unchecked(self):
        self.write(".archpolicy.yaml", "policy: max-perf\n")
        before = self.file.read_text()
        report = self.report("lint", "--no-config", "--fix", "--cuda", "12.8")
        self.assertEqual(rules(report, "note"), ["stale-export"])
        self.assertEqual(report["checked"], {"in_full": 0, "in_part": 0, "not_at_all": 1})
        self.assertIn("give that file to --config", report["notes"][0]["message"])
        self.assertEqual(self.file.read_text(), before)

    def test_a_subproject_keeps_its_own(self):
        self.write("sub/.archpolicy.yaml", "policy: max-perf\ngpus: [h100]\n")
        own = self.tool("export", cwd=self.folder / "sub").stdout
        path = self.write("sub/Gpus.cmake", own)
        self.assertEqual(rules(self.report("lint", "--fix", "--strict"), "note"), ["stale-export"])
        self.assertEqual(path.read_text(), own)

    def test_a_toolkit_that_cannot_serve_the_declaration(self):
        self.write("Dockerfile", "FROM nvidia/cuda:13.0.0-devel\nCOPY . .\nRUN cmake .\n")
        (finding,) = self.report("lint", code=1)["findings"]
        self.assertEqual((finding["path"], finding["line"]), ("CMakeLists.txt", 3))
        self.assertRegex(finding["message"], "V100.*Dockerfile:1")

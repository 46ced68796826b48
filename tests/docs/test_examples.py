"""The manual's examples do what it shows."""

from page_runner import PageCase
from pages import MARK, blocks, chosen_pages, prose, shows
from support import ROOT, Case


def untested(text):
    """The lines at which a block starts that is neither run nor marked."""
    found = blocks(text)
    last_run = max(
        (b.line for b in found if b.kind in ("console", "download", "python")), default=0
    )
    return [b.line for b in found if not b.kind or (b.kind == "file" and b.line > last_run)]


class Examples(PageCase):
    def test_they_run(self):
        for page in chosen_pages():
            self.run_page(page, {"file", "console", "python", "cmake", "yaml", "rule", "judged"})


class Blocks(Case):
    def test_each_is_run_or_marked(self):
        for page in chosen_pages():
            with self.subTest(page=str(page.relative_to(ROOT))):
                text = page.read_text()
                self.assertEqual(untested(text), [], f"run these, or add {MARK}REASON.*")
                self.assertNotRegex(prose(text), "```|~~~", "a fence is not closed")
                self.assertEqual(
                    prose(text).count("\n" + MARK), sum(b.marked for b in blocks(text))
                )

    def test_one_that_is_neither_is_found(self):
        self.assertEqual(untested("Run:\n\n```sh\nls\n```\n"), [3])
        self.assertEqual(untested("- Run:\n  ```\n  ls\n  ```\n"), [2])
        self.assertEqual(untested("A file that nothing reads, `a.cu`:\n\n```cuda\n```\n"), [3])
        self.assertEqual(untested(f"```sh\nls\n```\n\n{MARK}needs a GPU.*\n"), [])

    def test_other_output_is_told_apart(self):
        shown = "sm_80  10.0 MB  a...z\n...\nend\n"
        self.assertTrue(shows(shown, "sm_80   9.5 MB  abz\nmore\nend\n"))
        for output in (
            "sm_86  10.0 MB  az\nend\n",
            "sm_80  12.0 MB  az\nend\n",
            "sm_80  10.0 kB  az\nend\n",
            "sm_80  10.0 MB  a\nz\nend\n",
            "sm_80  10.0 MB  az\nend\nmore\n",
        ):
            self.assertFalse(shows(shown, output), output)

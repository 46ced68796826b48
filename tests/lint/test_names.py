"""Names and comments decide nothing: every case again, with seeded changes to both."""

import random
import re
from pathlib import PurePosixPath

from cases import all_cases
from support import Case

ROUNDS = 3
# Each hides a word that lint knows: tegra, test, dev, demo, old, log, win, arch, sm, cu, err, doc.
ORDINARY = """integration contest device pandemonium folder catalog twin search prism circus cherry
    docket attestation workbench marchand success golden""".split()
GUESSES = "jetson tegra test example demo vendor".split()
COMMENTS = [
    "80-real;90a-virtual CUDA_VERSION=11.8 nvidia/cuda:13.0.0-devel",
    "steps: label: workflow_call ${{ x }} $env:PATH build.bat goto shift",
    'CUDAExtension TORCH_CUDA_ARCH_LIST cmake -arch ["nvcc"] --build-arg CTK jetson',
    "if cuda 12 is used; it's then fine",
]
RANK = {"note": 0, "warning": 1, "error": 2}


def renamed_files(case, word):
    """Renames each file that no other file names, and whose own name tells lint nothing."""
    texts = "".join(case.files.values())
    names = {}
    for number, name in enumerate(case.files):
        path = PurePosixPath(name)
        is_free = path.suffix in (".sh", ".yml", ".cmake", ".dockerfile", ".ps1", ".bat", ".mk")
        is_free &= path.stem not in texts and ".archpolicy.yaml" not in case.files
        is_free &= not re.search("test|jetson|action|conda", name)
        new = path.with_name(f"{word()}-{chr(97 + number)}{path.suffix}")
        names[name] = str(new) if is_free else name
    return names


def rename_inside(text, word):
    """Jobs and steps get new names, and images a new owner and name."""
    if jobs := re.search(r"^jobs:\n((?: .*\n)+)", text, flags=re.M):
        for number, job in enumerate(re.findall(r"^  ([\w-]+):$", jobs[1], flags=re.M)):
            if f"needs.{job}" not in text:
                text = text.replace(f"\n  {job}:\n", f"\n  {word()}-{chr(97 + number)}:\n")
    text = re.sub(
        r"^( +- )name: .*(?=\n +run:)", lambda m: f"{m[1]}name: {word()}", text, flags=re.M
    )
    return re.sub(r"\b(my/builder|ubuntu:\S+)", lambda _: f"{word()}/{word()}", text)


def with_line(name, text, word, comment):
    """A last line with a comment, and in a script one with a variable that nothing reads."""
    if name.endswith((".bat", ".cmd")):
        return f"{text}REM {comment}\n"
    if name.endswith(".rs") or name == ".archpolicy.yaml":
        return text
    unrelated = {".sh": 'export {}="1"\n', ".cmake": "set({} 1)\n", ".py": "{} = 1\n"}
    return f"{text}{unrelated.get(PurePosixPath(name).suffix, '').format(word())}# {comment}\n"


class Names(Case):
    def setUp(self):
        super().setUp()
        self.need_full_build()

    def findings(self, case, label, files, names):
        """Each finding's severity, by its rule and its place under the old name."""
        for name, text in files.items():
            self.write(f"{case.name}/{label}/{names[name]}", text)
        old = {new: name for name, new in names.items()}
        report = self.report("lint", *case.options, cwd=self.folder / case.name / label, code=None)
        found = {}
        for finding in report["findings"]:
            # Which of several places with the same finding comes first depends on their names.
            others = re.findall(
                r"(?:line |([^\s,]+):)(\d+)", finding["message"].partition("the same at")[2]
            )
            for path, line in [("", finding.get("line", 0)), *others]:
                key = (old[path or finding["path"]], int(line), finding["rule"])
                found[key] = max(
                    found.get(key, finding), finding, key=lambda f: RANK[f["severity"]]
                )
        return found

    def changed(self, words):
        for case in all_cases():
            same = {name: name for name in case.files}
            before = self.findings(case, "plain", case.files, same)
            for seed in range(ROUNDS):
                chance = random.Random(f"{case.name} {seed}")

                def word(chance=chance):
                    return chance.choice(words)

                files = {
                    name: with_line(name, rename_inside(text, word), word, chance.choice(COMMENTS))
                    for name, text in case.files.items()
                }
                yield case, before, self.findings(case, str(seed), files, renamed_files(case, word))

    def test_ordinary_words_and_comments_change_no_finding(self):
        for case, before, after in self.changed(ORDINARY):
            with self.subTest(case.name):
                self.assertEqual(
                    {key: finding["severity"] for key, finding in after.items()},
                    {key: finding["severity"] for key, finding in before.items()},
                )

    def test_a_guess_lowers_by_one_step_at_most_and_says_so(self):
        lowered = 0
        for case, before, after in self.changed(GUESSES):
            with self.subTest(case.name):
                self.assertEqual(after.keys(), before.keys())
                for key, old in before.items():
                    steps = RANK[old["severity"]] - RANK[after[key]["severity"]]
                    asks_for_tail = "a-virtual" in old["message"] and old["severity"] == "error"
                    self.assertIn(steps, [0] if asks_for_tail else [0, 1], key)
                    if steps:
                        self.assertIn(".archpolicy.yaml", after[key]["guess"])
                        lowered += 1
        self.assertGreater(lowered, 10)

"""Which files lint reads, what it prints, and how it fails."""

import itertools
import json
import os
import re
from urllib.parse import unquote

from support import ROOT, Case, program, rules, run

BAD = 'cmake "-DCMAKE_CUDA_ARCHITECTURES=80-real;90a-real;90a-virtual" .\n'
WEAK = 'cmake "-DCMAKE_CUDA_ARCHITECTURES=80-real;90-real" .\n'


class Full:
    def setUp(self):
        super().setUp()
        self.need_full_build()

    def paths(self, *arguments, **options):
        report = self.report("lint", *arguments, code=None, **options)
        return [finding["path"] for finding in report["findings"]]


class Files(Full, Case):
    def ignoring_project(self):
        self.write(".gitignore", "/build/\n*.local.sh\n!kept.local.sh\n")
        self.write("ci/.gitignore", "generated\n")
        for name in ["a.sh", "build/b.sh", "c.local.sh", "kept.local.sh", "ci/generated/d.sh"]:
            self.write(name, BAD)
        self.write("ci/build/e.sh", BAD)
        return ["a.sh", "ci/build/e.sh", "kept.local.sh"]

    def test_git_decides_what_is_ignored(self):
        self.need_posix("programs")
        expected = self.ignoring_project()
        run(program("git"), "init", "-q", cwd=self.folder)
        self.assertEqual(self.paths(), expected)
        self.write("gone.sh", BAD)
        run("git", "add", "-f", "c.local.sh", "gone.sh", cwd=self.folder)
        (self.folder / "gone.sh").unlink()
        self.assertEqual(self.paths(), sorted([*expected, "c.local.sh"]))
        self.assertEqual(self.paths("build"), ["build/b.sh"])

    def test_ignore_files_count_without_git(self):
        expected = self.ignoring_project()
        self.assertEqual(self.paths(env={"PATH": self.folder}), expected)

    def test_a_named_file_is_read_wherever_it_is_and_once(self):
        self.write("tests/fixtures/a.sh", BAD)
        self.write("flags.txt", BAD)
        self.assertEqual(self.paths(), [])
        self.assertEqual(
            self.paths("tests/fixtures/a.sh", "flags.txt", "./flags.txt"),
            ["tests/fixtures/a.sh", "flags.txt"],
        )

    def test_a_named_file_gets_its_toolkit_from_the_others(self):
        self.write("ci/a.sh", 'export CUDAARCHS="70;75"\n')
        self.write("ci/b.sh", BAD)
        self.write("Dockerfile", "FROM nvidia/cuda:13.0.0-devel\nCOPY . .\nRUN ci/a.sh\n")
        run(program("git"), "init", "-q", cwd=self.folder)
        self.assertEqual(self.paths("ci/a.sh"), ["ci/a.sh"])
        self.assertEqual(self.paths("Dockerfile"), ["ci/a.sh"])
        (finding,) = self.report("lint", "a.sh", cwd=self.folder / "ci", code=1)["findings"]
        self.assertIn("comes from ../Dockerfile:1", finding["message"])

    def test_folders_that_are_skipped_by_name_are_counted(self):
        for name in "docs/a.sh", "docs/more/b.sh", "ci/fixtures/c.sh", "doc/index.md":
            self.write(name, BAD)
        self.assertIn("2 folders skipped by name: ci/fixtures and docs", self.tool("lint").stderr)
        self.assertEqual(self.report("lint")["skipped_folders"], ["ci/fixtures", "docs"])

    def test_what_cmake_generated_is_skipped(self):
        self.write("build/CMakeFiles/4.5.2/CMakeCUDACompiler.cmake", "set(CUDA_ARCHS 90a)\n")
        report = self.report("lint")
        self.assertEqual((report["lists"], report["skipped_folders"]), ([], ["build/CMakeFiles"]))

    def test_a_named_file_that_is_no_build_file_gets_a_note(self):
        self.write("README.md", BAD)
        self.assertIn("README.md: note: is no CI or build", self.tool("lint", "README.md").stderr)

    def test_a_build_file_that_is_no_text_is_an_error(self):
        for start in b"\x7fELF", b"#" * 10000 + b"\n":
            self.write("a.sh", start + BAD.encode("utf-16-le"))
            said = self.tool("lint", "--allow", "unread-file", code=2).stderr
            self.assertRegex(said, r"a\.sh: error: is not text.*exclude")
        self.write(".archpolicy.yaml", "exclude: [a.sh]\n")
        self.tool("lint")

    def test_a_link_into_a_missing_submodule_is_no_error(self):
        self.need_posix("links")
        self.write("include/a.txt", "")
        (self.folder / "include/cub").symlink_to("../third_party/cub/cub")
        self.write(".gitmodules", '[submodule "c"]\n\tpath = third_party/cu\n')
        self.tool("lint", code=2)
        self.write(".gitmodules", '[submodule "c"]\n\tpath = third_party/cub\n')
        self.tool("lint")

    def test_a_missing_path_stops_it_before_any_fix(self):
        script = self.write("a.sh", BAD)
        result = self.tool("lint", "--fix", "a.sh", "nowhere", code=2)
        self.assertIn("nowhere: no such file", result.stderr)
        self.assertEqual(script.read_text(), BAD)

    def test_links_and_pipes_cannot_hang_it(self):
        self.need_posix("links")
        self.write("a.sh", BAD)
        (self.folder / "loop").symlink_to(".")
        (self.folder / "again.sh").symlink_to("a.sh")
        os.mkfifo(self.folder / "pipe.sh")
        self.assertEqual(self.paths(timeout=60), ["a.sh"])
        self.assertIn("not a regular file", self.tool("lint", "pipe.sh", code=2).stderr)

    def test_fix_keeps_the_mode_and_leaves_nothing_behind(self):
        script = self.write("a.sh", b"# caf\xe9\r\n" + BAD.encode())
        script.chmod(0o751)
        self.assertIn("a.sh:2: fixed: ", self.tool("lint", "--fix").stdout)
        fixed = BAD.replace("90a-virtual", "90-virtual").encode()
        self.assertEqual(script.read_bytes(), b"# caf\xe9\r\n" + fixed)
        self.assertEqual(script.stat().st_mode & 0o777, 0o751)
        self.assertEqual(os.listdir(self.folder), ["a.sh"])

    def test_fix_says_what_it_left(self):
        self.write("a.sh", BAD + 'export TORCH_CUDA_ARCH_LIST="7.0;8.0+PTX"\n')
        self.assertNotIn("--fix left", self.tool("lint", "--fix").stderr)
        self.assertIn("--fix left 1 ", self.tool("lint", "--fix", "--cuda=13.0", code=1).stderr)

    def test_this_project_is_clean(self):
        self.tool("lint", "--strict", cwd=ROOT)


class Prefilter(Full, Case):
    FORMS = {
        "sh": ['export {0}="{1}"', 'cmake "-D{0}={1}"', 'python build.py --{0} "{1}"'],
        "cmake": ['set({0} "{1}")', "set({0} {1})"],
        "yml": ['{0}: "{1}"'],
        "toml": ['{0} = "{1}"'],
        "mk": ["{0} ?= {1}"],
        "ps1": ['$env:{0} = "{1}"'],
        "py": ['{0} = "{1}"', 'os.environ["{0}"] = "{1}"'],
    }
    NAMES = """CUDAARCHS TORCH_CUDA_ARCH_LIST NVCC_GENCODE TF_CUDA_COMPUTE_CAPABILITIES GPU_ARCHS
        archs CUDA_COMPUTE_CAP SMS cuda_targets GPU_CC gencodes flags Kokkos_ARCH_ADA89
        CUDA_COMPUTE gpuCap""".split()
    VALUES = ["80", "80;90", "70;80;90", "8.0 9.0", "8.6+PTX", "90a-real", "sm_80,sm_90", "native"]
    VALUES += ["-gencode arch=compute_80,code=sm_80", "-arch=sm_80", "-arch=all", "ON", "all-major"]

    def test_it_changes_no_result(self):
        """A variable that the settings name gets any file past the prefilter."""
        self.write(".archpolicy.yaml", "lists: [{variables: [LET_THROUGH]}]\n")
        forms = [(suffix, form) for suffix, some in self.FORMS.items() for form in some]
        texts = {
            f"{number}.{suffix}": form.format(name, value) + "\n"
            for number, ((suffix, form), name, value) in enumerate(
                itertools.product(forms, self.NAMES, self.VALUES)
            )
        }
        found = {}
        for folder, comment in ("as-is", ""), ("let-through", "# LET_THROUGH\n"):
            for name, text in texts.items():
                self.write(f"{folder}/{name}", text + comment)
            lists = self.report("lint", cwd=self.folder / folder, code=None)["lists"]
            found[folder] = {(texts[entry["path"]], entry["list"]) for entry in lists}
        self.assertGreater(len(found["as-is"]), 500)
        self.assertEqual(sorted(found["let-through"] ^ found["as-is"]), [])


class Settings(Full, Case):
    def test_the_nearest_file_applies_from_any_folder(self):
        self.write("project/.archpolicy.yaml", "exclude: [/ci/old]\n")
        self.write("project/ci/old/a.sh", BAD)
        self.write("project/ci/b.sh", BAD)
        self.assertEqual(self.paths("project"), ["project/ci/b.sh"])
        self.assertEqual(self.paths(cwd=self.folder / "project/ci"), ["b.sh"])
        self.assertEqual(self.paths("project/ci/old/a.sh"), [])

    def test_options_come_before_the_file(self):
        self.write("other.yaml", "gpus: b200\nallow: no-ptx\n")
        self.write("a.sh", WEAK)
        report = self.report("lint", "--config", "other.yaml", code=1)
        self.assertEqual(rules(report), ["uncovered-gpu"])
        self.assertEqual(rules(self.report("lint", "--config", "other.yaml", "--gpus", "h100")), [])

    def test_no_config_reads_no_file(self):
        self.write(".archpolicy.yaml", "exclude: [a.sh]\n")
        self.write("a.sh", BAD)
        self.assertEqual((self.paths(), self.paths("--no-config")), ([], ["a.sh"]))
        self.write(".archpolicy.yaml", "gpus: [h100\n")
        self.assertEqual(self.paths("--no-config"), ["a.sh"])
        both = self.tool("lint", "--no-config", "--config", ".archpolicy.yaml", code=2)
        self.assertIn("--config and --no-config disagree", both.stderr)

    def test_the_json_names_the_declaration(self):
        self.write(".archpolicy.yaml", "policy: portable\ngpus: [t4, a100]\noptional_gpus: v100\n")
        report = self.report("lint")
        self.assertEqual(report["declaration"], ".archpolicy.yaml")
        self.assertEqual(report["declared"], ["policy", "gpus", "optional_gpus"])
        self.assertEqual(self.report("lint", "--gpus", "h100")["declared"], ["policy"])
        self.assertEqual(self.report("init", "--dry-run")["declaration"], ".archpolicy.yaml")
        self.assertNotIn("declaration", self.report("lint", "--no-config"))
        self.assertNotIn("declaration", self.report("init", "--dry-run", "--no-config"))
        self.write(".archpolicy.yaml", "gpus: t4\n")
        self.assertNotIn("declaration", self.report("lint"))

    def test_a_settings_file_is_no_build_file(self):
        text = "policy: portable\nalso: 89-real;90a-real\nrestricted: [90a-real;100a-real]\n"
        self.write(".archpolicy.yaml", text)
        self.write("sub/.archpolicy.yml", text)
        self.write("ci/gpus.yaml", text)
        report = self.report("lint", "--config", "ci/gpus.yaml", "ci", "sub", ".archpolicy.yaml")
        self.assertEqual((report["lists"], report["notes"]), ([], []))

    def test_every_keyword_of_the_module_is_known(self):
        module = (ROOT / "cmake/archpolicy_select.cmake").read_text()
        groups = re.search(r'cmake_parse_arguments\(\s*arg\s*"(.*)"\s*"(.*)"\s*"(.*)"', module)
        flags, *others = (group.split(";") for group in groups.groups())
        values = {"CONFIG": ".archpolicy.yaml", "POLICY": "max-perf", "MIN": "8.0", "ALSO": "89"}
        values |= {"GPUS": "h100", "OPTIONAL_GPUS": "h100", "DRIVER": "580", "REQUIRES": "8.0"}
        values |= {"ALLOW": "gap", **dict.fromkeys(flags, "")}
        self.write(".archpolicy.yaml", "policy: portable\n")
        for keyword in flags + sum(others, []):
            with self.subTest(keyword):
                call = f"archpolicy_select(GPUS a100 {keyword} {values.get(keyword, 'Min')})\n"
                self.write("CMakeLists.txt", call)
                report = self.report("lint", "--cuda", "13.0", "--strict")
                self.assertEqual((report["findings"], report["checked"]["in_full"]), ([], 1))

    def test_a_bad_file_names_the_place_and_the_cause(self):
        for content, words in [
            ("gpu: h100\n", ":1:1: unknown key 'gpu'; the keys are"),
            ("closed: true\ngpus: [h1000]\n", ":2:7: "),
            ("allow: [no-pt]\n", "'no-pt' is not the name of a rule"),
            ("allow:\n  - rules: [gap]\n", ":2:5: expected the name of a rule, or 'paths'"),
            ("cuda: 12.10\n", "'12.10' is not a known CUDA version"),
            ("exclude: a\nexclude: b\n", "'exclude' is given twice"),
            ("gpus: [h100\n", "not YAML"),
            ("closed:\u00a0true\ngpus: t4\n", ":1:8: not YAML: this is a no-break space"),
            ("policy:\n", "expected portable, max-perf or native here"),
            ("- h100\n", "expected one mapping"),
            ("lists:\n  - cuda: 12.8\n", ":2:5: expected 'paths' or 'variables'"),
            ("lists:\n  - {paths: a, dialect: nope}\n", "'nope' is not a dialect"),
            ("lists:\n  - {paths: a, cuda: [12.8, 99]}\n", "'99' is not a known CUDA version"),
            ("lists:\n  - {path: a}\n", "unknown key 'path'"),
            ("lists: {paths: a}\n", "each start with '-'"),
        ]:
            with self.subTest(content):
                self.write(".archpolicy.yaml", content)
                self.assertIn(words, self.tool("lint", code=2).stderr)

    def test_an_empty_file_is_fine(self):
        self.write("a.sh", BAD)
        for content in ["", "# nothing yet\n", "exclude:\nallow:\n"]:
            self.write(".archpolicy.yaml", content)
            self.assertEqual(self.paths(), ["a.sh"])

    def test_a_comment_with_an_unknown_rule_gets_a_note(self):
        self.write("a.sh", "# archpolicy: allow no-pt\n" + WEAK)
        self.assertIn("a.sh:1:3: note: 'no-pt' is not the name", self.tool("lint").stderr)


class Output(Full, Case):
    AWKWARD = "::error::a,b %0A [x](y) {0} ##[error]"
    WORKFLOW = (
        "jobs:\n  a:\n    strategy:\n      matrix:\n"
        f'        label: ["{AWKWARD}"]\n'
        '        archs: ["80-real;90a-virtual"]\n'
        "    steps:\n"
        "      - run: cmake -DCMAKE_CUDA_ARCHITECTURES='${{ matrix.archs }}'\n"
    )

    def test_text(self):
        self.write("a.sh", BAD)
        result = self.tool("lint", code=1)
        self.assertRegex(
            result.stdout,
            r"\Aa\.sh:1:35: error: 90a-virtual runs only on 9\.0, .* \[specific-ptx-tail\]\n"
            r"  fix: 80-real;90a-real;90-virtual\n\Z",
        )
        self.assertIn("1 list in 1 file: 1 error, 0 warnings", result.stderr)

    def test_exit_codes(self):
        self.write("a.sh", WEAK)
        self.tool("lint", code=0)
        self.tool("lint", "--strict", code=1)
        self.tool("lint", "--strict", "--allow", "no-ptx", code=0)
        self.tool("lint", "--strict", "--closed", code=0)
        self.tool("lint", "--format", "markdown", code=2)
        self.write("a.sh", 'export CUDAARCHS="80,90" # archpolicy: allow syntax\n')
        self.tool("lint", "--allow", "syntax", code=1)

    def test_verbose_shows_lists_and_what_is_unknown(self):
        self.write("a.sh", 'export CUDAARCHS="80;90"\ncmake "-DCMAKE_CUDA_ARCHITECTURES=$LIST"\n')
        self.assertEqual(self.tool("lint").stdout, "")
        self.assertEqual(
            self.tool("lint", "--verbose").stdout.splitlines(),
            [
                "a.sh:1:19: list: 80;90 (cmake, CUDAARCHS), not checked for toolkit: "
                "no file says which toolkit builds it",
                "a.sh:2:1: unresolved: the file does not tell the whole value of "
                "CMAKE_CUDA_ARCHITECTURES",
            ],
        )

    def test_what_is_not_checked_is_said_in_every_format(self):
        self.write("Dockerfile", 'FROM nvidia/cuda:12.8.1-devel\nENV CUDAARCHS="80;90"\n')
        self.write("a.sh", 'export CUDAARCHS="80;90"\n')
        self.write("meson.build", "flags = ['-gencode', 'arch=compute_80,code=sm_80']\n")
        said = self.tool("lint", "--strict").stderr
        self.assertIn("checked 1 in full, 1 in part, 1 not at all", said)
        self.assertRegex(said, r"a\.sh:1:19: note: .*\.archpolicy\.yaml \[unchecked-list\]")
        self.assertRegex(said, r"meson\.build:1:\d+: note: .*inspect --commands")
        report = self.report("lint")
        self.assertEqual(report["checked"], {"in_full": 1, "in_part": 1, "not_at_all": 1})
        self.assertEqual([note["rule"] for note in report["notes"]], ["unchecked-list"] * 2)
        commands = self.tool("lint", "--format", "github").stdout
        self.assertRegex(commands, r"\A::notice file=a\.sh,line=1,.*\n::notice file=meson")
        log = json.loads(self.tool("lint", "--format", "sarif").stdout)
        self.assertEqual([result["level"] for result in log["runs"][0]["results"]], ["note"] * 2)
        quiet = self.tool("lint", "--allow", "unchecked-list").stderr
        self.assertRegex(quiet, r"\Aarchpolicy: .* 1 not at all\n\Z")

    def test_json_has_the_images(self):
        self.write("a.sh", BAD)
        (entry,) = self.report("lint", code=1)["lists"]
        self.assertEqual((entry["path"], entry["line"]), ("a.sh", 1))
        self.assertEqual(sorted(entry["images"]), ["compute_90a", "sm_80", "sm_90a"])

    def test_yaml_that_does_not_parse_fails_under_strict(self):
        self.write("a.yml", "{% if x %}\nCUDAARCHS: 80;90\n")
        self.assertRegex(self.tool("lint").stdout, r"a\.yml:1:\d+: warning: does not parse")
        self.tool("lint", "--strict", code=1)
        self.tool("lint", "--strict", "--allow", "unread-file")

    def test_no_line_of_plain_output_is_a_workflow_command(self):
        self.need_posix("file names")
        for name in "::error::a.sh", " ::stop-commands::b.sh", "##vso[task.x]c.sh":
            self.write(name, BAD)
        for options in [], ["--verbose"], ["--fix"]:
            result = self.tool("lint", *options, code=None)
            self.assertIn("a.sh:1", result.stdout)
            self.assertNotRegex(result.stdout + result.stderr, r"(?m)^\s*::|##(vso)?\[")

    def test_sarif_keeps_text_as_text(self):
        self.need_posix("file names")
        name = "a b%:é\n.yml"
        self.write(name, self.WORKFLOW)
        log = json.loads(self.tool("lint", "--format", "sarif", code=1).stdout)
        self.assertEqual(log["version"], "2.1.0")
        (sarif_run,) = log["runs"]
        result, _ = sarif_run["results"]
        rule = sarif_run["tool"]["driver"]["rules"][result["ruleIndex"]]
        self.assertEqual((rule["id"], result["level"]), ("specific-ptx-tail", "error"))
        self.assertIn(r"\[x\](y) {{0}}", result["message"]["text"])
        place = result["locations"][0]["physicalLocation"]
        self.assertRegex(place["artifactLocation"]["uri"], r"\A[\w.%]+\Z")
        self.assertEqual(unquote(place["artifactLocation"]["uri"]), name)
        self.assertEqual(place["region"], {"startLine": 6, "startColumn": 18})

    def test_workflow_commands_keep_text_as_text(self):
        self.need_posix("file names")
        self.write("::warning::a,b\n::error::##[error].yml", self.WORKFLOW)
        result = self.tool("lint", "--format", "github", "--verbose", code=1)
        command, _ = result.stdout.splitlines()
        properties, message = command.removeprefix("::error ").split("::", 1)
        self.assertEqual(
            [part.partition("=")[0] for part in properties.split(",")],
            ["file", "line", "col", "title"],
        )
        self.assertIn(".yml:6: ", message)
        self.assertIn("a,b %250A", message)
        self.assertIn("%0Afix: 80-real;", message)
        self.assertNotRegex(result.stderr, r"(?m)^\s*::|##\[")


class Limits(Full, Case):
    """Each of these would take hours without its limit, and still has its list found."""

    def assert_finishes(self, name, content, note=None):
        self.write(name, content)
        report = self.report("lint", name, code=None, timeout=120)
        self.assertIn("specific-ptx-tail", rules(report))
        if note:
            self.assertIn(note, " ".join(entry["message"] for entry in report["notes"]))

    def test_alias_bomb(self):
        levels = "".join(
            f"l{n}: &l{n} {{{', '.join(f'k{k}: *l{n - 1}' for k in range(9))}}}\n"
            for n in range(1, 30)
        )
        content = f"l0: &l0 {{a: b}}\n{levels}CUDAARCHS: 80-real;90a-virtual\n"
        self.assert_finishes("a.yml", content, "scanned as text")

    def test_alias_and_inheritance_cycles(self):
        tail = "CUDAARCHS: 80-real;90a-virtual\n"
        self.assert_finishes("a.yml", "a: &a [*a]\n" + tail, "scanned as text")
        self.assert_finishes("b.yml", "a: {extends: [b, b]}\nb: {extends: [a, a]}\n" + tail)

    def test_huge_matrix(self):
        axes = "".join(f"        k{n}: {list(range(20))}\n" for n in range(20))
        self.assert_finishes(
            "a.yml",
            f"jobs:\n  a:\n    strategy:\n      matrix:\n{axes}"
            '        archs: ["80-real;90a-virtual"]\n'
            "    steps:\n      - run: cmake -DCMAKE_CUDA_ARCHITECTURES='${{ matrix.archs }}'\n",
            "more than 1024 cells",
        )

    def test_deep_nesting(self):
        for name, opening in [
            ("a.sh", "if a; then\n"),
            ("b.sh", "x=$(y "),
            ("a.cmake", "if(a)\n"),
            ("a.ps1", "if ($a) {\n"),
            ("a.py", "["),
            ("a.json", "["),
            ("a.mk", "$(a "),
            ("a.bat", "if a==b (\n"),
        ]:
            with self.subTest(name):
                self.assert_finishes(name, opening * 5000 + "\n" + BAD)

    def test_values_that_double(self):
        self.assert_finishes("a.sh", "a=80\n" + 'a="$a;$a"\n' * 200 + BAD)
        calls = "".join(f"f{n}() {{ f{n - 1}; f{n - 1}; }}\n" for n in range(1, 80))
        self.assert_finishes("b.sh", f"f0() {{ x=1; }}\n{calls}f79\n{BAD}")

    def test_many_optional_flags_leave_the_list_whole(self):
        flags = "".join(f'[ "$V{n}" = 1 ] && A="$A -DOPTION{n}=ON"\n' for n in range(100))
        self.write("a.sh", f'A="-DCMAKE_CUDA_ARCHITECTURES=80-real;90-real"\n{flags}cmake $A\n')
        self.assertEqual(rules(self.report("lint")), ["no-ptx"])

    def test_files_that_call_each_other(self):
        calls = "".join(f"./s{n}.sh\n" for n in range(30))
        for n in range(30):
            self.write(f"s{n}.sh", calls)
        self.write("s29.sh", calls + 'export CUDAARCHS="70;75"\n')
        self.write("Dockerfile", "FROM nvidia/cuda:13.0.0-devel\nCOPY . .\nRUN ./s0.sh\n")
        report = self.report("lint", code=1, timeout=120)
        self.assertEqual([f["rule"] for f in report["findings"]], ["unsupported-arch"])

    def test_calls_with_other_variables_each_time(self):
        for n in range(30):
            calls = "".join(f"{name}={n} bash s{n + 1}.sh\n" for name in "ABC")
            self.write(f"s{n}.sh", "export CUDA_VERSION=13.0\n" + calls)
        self.write("s30.sh", 'export CUDAARCHS="70;75"\n')
        self.assertEqual(rules(self.report("lint", code=1)), ["unsupported-arch"])

    def test_a_costly_file_with_many_callers_leaves_work_for_the_others(self):
        calls = "".join(f"f{n}() {{ f{n - 1}; f{n - 1}; }}\n" for n in range(1, 80))
        self.write("costly.sh", f"f0() {{ CUDAARCHS=90; }}\n{calls}f79\n")
        for n in range(20):
            self.write(f"caller{n}.sh", "export CUDA_VERSION=13.0\n./costly.sh\n")
        self.write("last/Makefile", "CUDA_VERSION = 13.0\nall:\n\tnvcc -arch=sm_70 k.cu\n")
        findings = self.report("lint", code=1, timeout=120)["findings"]
        found = [(f["rule"], f["severity"]) for f in findings if f["path"] == "last/Makefile"]
        self.assertEqual(found, [("unsupported-arch", "error")])

    def test_an_error_before_a_limit_stands(self):
        start = 'export CUDA_VERSION=13.0\ncmake "-DCMAKE_CUDA_ARCHITECTURES=70;90"\n'
        for rest in "if a; then\n" * 5000, "cmake -DCMAKE_CUDA_ARCHITECTURES=90\n" * 20001:
            self.write("a.sh", start + rest)
            report = self.report("lint", code=1)
            self.assertEqual(rules(report, "error"), ["unsupported-arch"])
            self.assertEqual(rules(report, "warning"), ["unread-file"])

    def test_calls_that_go_too_deep_fail_under_strict(self):
        for n in range(40):
            self.write(f"s{n}.sh", f"./s{n + 1}.sh\n")
        self.write("s40.sh", 'export CUDAARCHS="70;75"\n')
        self.write("Dockerfile", "FROM nvidia/cuda:13.0.0-devel\nCOPY . .\nRUN ./s0.sh\n")
        self.assertEqual(rules(self.report("lint", "--strict", code=1)), ["unread-file"])

    def test_many_stages_and_presets(self):
        stages = "".join(f"FROM s{n} AS s{n + 1}\nENV V{n}=1\n" for n in range(2000))
        first = "FROM nvidia/cuda:13.0.0-devel AS s0\n"
        self.write("Dockerfile", first + stages + 'ENV CUDAARCHS="70;75"\n')
        nvcc = "/usr/local/cuda-13.0/bin/nvcc"
        presets = [
            {"name": "p0", "hidden": True, "cacheVariables": {"CMAKE_CUDA_ARCHITECTURES": "70;75"}},
            *({"name": f"p{n + 1}", "inherits": [f"p{n}", "p0"]} for n in range(2000)),
            {"name": "new", "inherits": "p2000", "cacheVariables": {"CMAKE_CUDA_COMPILER": nvcc}},
        ]
        self.write("CMakePresets.json", json.dumps({"configurePresets": presets}))
        found = [(f["path"], f["rule"]) for f in self.report("lint", code=1)["findings"]]
        self.assertEqual(
            found, [("CMakePresets.json", "unsupported-arch"), ("Dockerfile", "unsupported-arch")]
        )

    def test_a_huge_file_gets_a_note(self):
        self.write("a.sh", BAD + "#" * 8 * 1024 * 1024)
        self.assertIn("larger than 8 MiB", self.tool("lint").stdout)
        self.tool("lint", "--strict", code=1)

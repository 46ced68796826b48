"""--requires and --also."""

import shlex

from support import Case, program, provided, rules, run

ASYNC_COPY = """\
__global__ void fetch(const float *from, float *to) {
    __shared__ float slot;
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;\\n cp.async.wait_all;"
                 :: "r"((unsigned)__cvta_generic_to_shared(&slot)), "l"(from));
    *to = slot;
}
"""
SCALED_MMA = """\
__global__ void multiply(float *sums, unsigned word) {
#if __CUDA_ARCH__ >= 1200
    asm volatile(
        "mma.sync.aligned.kind::mxf4.block_scale.scale_vec::2X.m16n8k64.row.col.f32.e2m1.e2m1.f32"
        ".ue8m0 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3}, %4, {0,0}, %4, {0,0};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) : "r"(word));
#endif
}
"""


class RequiresAgainstNvcc(Case):
    def compiles(self, nvcc, source, listed):
        flags = self.tool("check", listed, "--closed", "--format=nvcc").stdout.split()
        self.write("k.cu", source)
        return run(nvcc, "-fatbin", *flags, "k.cu", cwd=self.folder, code=None).returncode == 0

    def test_the_fix_builds_what_the_list_does_not(self):
        nvcc = provided("cuda", "12.9") / "bin/nvcc"
        report = self.report("check", "70;86", "--cuda=12.9", "--requires=cp-async", code=1)
        (finding,) = report["findings"]
        self.assertEqual((finding["rule"], finding["fix"]), ("required-feature", "80;86"))
        self.assertFalse(self.compiles(nvcc, ASYNC_COPY, "70;86"))
        self.assertTrue(self.compiles(nvcc, ASYNC_COPY, finding["fix"]))

    def test_a_suggested_list_has_nothing_plain(self):
        nvcc = program("nvcc")
        if "121f" not in self.report("probe", "--nvcc", nvcc)["targets"]:
            self.skipTest("needs CUDA 12.9 or later")
        options = ("suggest", "--cuda=13.0", "--gpus=gb10", "--closed")
        self.assertFalse(self.compiles(nvcc, SCALED_MMA, self.report(*options)["list"]))
        listed = self.report(*options, "--requires=block-scaled-mma")["list"]
        self.assertEqual(listed, "121f-real")
        self.assertTrue(self.compiles(nvcc, SCALED_MMA, listed))


class Requires(Case):
    def test_suggest(self):
        for options, expected in {
            "--cuda 12.4 --requires cp-async": "80-real;90-real;90-virtual",
            "--cuda 12.4 --requires fp8-mma,cp-async": "89-real;90-real;90-virtual",
            "--requires wgmma": "90a-real",
            "--requires tma --requires tcgen05": "100f-real",
            "max-perf --requires tcgen05": "100a-real;103a-real;103f-real",
            "--requires block-scaled-mma --format torch": "12.0a",
            "--cuda 12.8 --requires block-scaled-mma": "120a-real",
            "--gpus a100,h100 --also 90a-real": "80-real;90-real;90a-real;90-virtual",
            "--gpus h100 --also 8.9 --also sm_86": "86-real;89-real;90-real;90-virtual",
            "--gpus b200 --closed --also 100f-real": "100f-real",
        }.items():
            with self.subTest(options):
                result = self.tool("suggest", "--cuda=13.0", "--platform=x86_64", *options.split())
                self.assertEqual(result.stdout, expected + "\n")

    def test_no_list_can_do(self):
        for options, rule, words in [
            ("--gpus t4,a100 --requires cp-async", "required-feature", "T4 (7.5) does not have"),
            ("--cuda 12.0 --requires fp8-mma", "required-feature", "CUDA 12.4 or later"),
            ("--requires wgmma,tcgen05", "required-feature", "no target with wgmma and tcgen05"),
            ("--requires tma --also 80", "required-feature", "sm_80 compute_80"),
            ("--also 70", "unsupported-arch", "CUDA 12.9 or earlier"),
        ]:
            with self.subTest(options):
                result = self.tool("suggest", "--cuda=13.0", *options.split(), code=1)
                self.assertEqual(result.stdout, "")
                self.assertIn(words, result.stderr)
                self.assertIn(f"[{rule}]", result.stderr)

    def test_check_and_its_fixes(self):
        """Each row: the arguments, then "rule fix" for every finding."""
        for arguments, *expected in [
            ("80;90 --requires cp-async",),
            ("75-real;80 --requires cp-async", "required-feature 80"),
            ("80-real;90 --requires fp8-mma", "required-feature 89-real;90"),
            ("'7.0 7.5+PTX' --requires cp-async", "required-feature 8.0+PTX"),
            ("90 --requires wgmma", "required-feature 90a-real"),
            ("90a --requires wgmma",),
            (
                "-arch=sm_90a --requires wgmma --closed",
                "required-feature "
                "-gencode=arch=compute_90a,code=sm_90a -gencode=arch=compute_90a,code=compute_90a",
            ),
            (
                "-gencode arch=compute_90,code=sm_90a --requires wgmma",
                "required-feature -gencode=arch=compute_90a,code=sm_90a",
            ),
            ("86 --gpus v100 --requires cp-async", "uncovered-gpu", "required-feature"),
            ("100a-real --gpus b300 --requires tcgen05", "uncovered-gpu 100a-real;103f-real"),
            ("80 --requires wgmma", "required-feature 90a-real"),
            ("80-real --also 90",),
        ]:
            with self.subTest(arguments):
                report = self.report("check", *shlex.split(arguments), code=1 if expected else 0)
                found = [f"{f['rule']} {f.get('fix', '')}".strip() for f in report["findings"]]
                self.assertEqual(found, expected)

    def test_json_says_that_the_list_is_closed(self):
        self.assertTrue(self.report("check", "90a", "--requires=wgmma")["closed"])
        self.assertFalse(self.report("check", "90", "--requires=tma")["closed"])

    def test_a_feature_is_missing_from_a_cubin_of_lower_ptx(self):
        flags = ("-gencode=arch=compute_80,code=sm_89", "--closed", "--feature=fp8-mma")
        self.assertEqual(rules(self.report("check", *flags)), ["missing-feature"])

    def test_mistakes(self):
        for arguments, words in {
            "suggest --requires fast": "the features are",
            "suggest --requires=": "a feature such as",
            "suggest --also 9x": "--also: '9x' is not an entry",
            "suggest --also native": "entries such as",
            "check all --also 90a": "cannot add to 'all'",
        }.items():
            self.assertIn(words, self.tool(*arguments.split(), code=2).stderr)


class Capability(Case):
    def test_the_code_does_not_compile_below_it(self):
        report = self.report("check", "75;86", "--requires=8.0", code=1)
        (finding,) = report["findings"]
        self.assertEqual((finding["rule"], finding["fix"]), ("required-feature", "80;86"))
        self.assertEqual(rules(self.report("check", finding["fix"], "--requires=8.0")), [])
        options = ("--cuda=12.4", "--platform=x86_64", "--requires=8.6,cp-async")
        listed = self.report("suggest", *options)["list"]
        self.assertEqual(listed, "86-real;90-real;90-virtual")
        named = self.tool("suggest", "--cuda=13.0", "--requires=80", "--gpus=t4", code=1)
        self.assertIn("T4 (7.5) does not have capability 8.0", named.stderr)
        self.assertIn("capability '8.4'", self.tool("check", "90", "--requires=8.4", code=2).stderr)


class OptionalGpus(Case):
    def test_they_count_where_the_toolkit_has_a_cubin_for_them(self):
        fleet = ("--gpus=a100", "--optional-gpus=v100,rtx5090", "--closed")
        for cuda, expected in {
            "12.4": "70-real;80-real",
            "12.8": "70-real;80-real;120-real",
            "13.0": "80-real;120-real",
        }.items():
            self.assertEqual(self.report("suggest", f"--cuda={cuda}", *fleet)["list"], expected)
            self.assertEqual(rules(self.report("check", expected, f"--cuda={cuda}", *fleet)), [])
            self.assertIn(
                expected, self.tool("suggest", "--matrix", f"--cuda={cuda}", *fleet).stdout
            )
        self.tool("check", "80;120", "--cuda=12.8", *fleet, code=1)
        self.tool("check", "120", "--cuda=13.0", *fleet, code=1)
        self.assertIn("every optional GPU counts", self.tool("check", "80", *fleet, code=1).stderr)

    def test_one_that_needs_an_arm_cpu_counts_only_there(self):
        fleet = ("--gpus=a100", "--optional-gpus=orin,thor", "--closed")
        for platform, expected in {
            "x86_64": "80-real",
            "aarch64": "80-real;87-real;110-real",
        }.items():
            report = self.report("suggest", "--cuda=13.0", f"--platform={platform}", *fleet)
            self.assertEqual(report["list"], expected)
        self.tool("check", "80-real", *fleet)
        self.tool("check", "80-real", "--platform=aarch64", *fleet, code=1)

    def test_one_that_is_named_twice_is_optional_unless_it_is_the_only_one(self):
        self.tool("suggest", "--cuda=13.0", "--gpus=v100,a100", "--optional-gpus=v100")
        self.tool("suggest", "--cuda=13.0", "--gpus=v100", "--optional-gpus=v100", code=1)
        self.assertIn("adds to --gpus", self.tool("suggest", "--optional-gpus=v100", code=2).stderr)


class Targets(Case):
    def test_a_policy_chooses_among_them_alone(self):
        options = ("max-perf", "--cuda=13.0", "--gpus=b200,b300", "--closed", "--format=torch")
        self.assertEqual(self.report("suggest", *options)["formatted"], "10.0a;10.3a")
        narrowed = self.report("suggest", *options, "--targets=9.0,10.0,10.0a")
        self.assertEqual(narrowed["formatted"], "10.0;10.0a")
        self.tool("suggest", *options, "--targets=hopper", code=2)

    def test_torchs_targets_keep_the_note_on_family_instructions(self):
        options = ("max-perf", "--cuda=13.0", "--format=torch", "--platform=x86_64", "--min=10.0")
        targets = "--targets=10.0,10.0a,10.3,10.3a,12.0,12.0a"
        result = self.tool("suggest", *options, targets)
        self.assertEqual(result.stdout, self.tool("suggest", *options).stdout)
        self.assertIn("torch has no f targets", result.stderr)

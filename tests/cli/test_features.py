from pathlib import Path

from feature_probe import FeatureCase
from support import Case, program, rules, run, statuses


class AgainstTheToolkit(FeatureCase):
    def test_table(self):
        self.check_table(Path(program("nvcc")).resolve())

    def test_guards(self):
        self.check_guards(Path(program("nvcc")).resolve())


class Selection(Case):
    def test_suggest(self):
        for options, expected in [
            ("13.0 wgmma", "90a-real"),
            ("13.0 tcgen05", "100f-real"),
            ("13.5 tcgen05 max-perf", "100f-real"),
            ("13.0 tcgen05 --gpus b300", "103f-real"),
            ("13.0 tcgen05 --platform aarch64", "100f-real;110f-real"),
            ("12.8 tcgen05 --platform aarch64", "100a-real;101a-real"),
            ("12.8 block-scaled-mma", "120a-real"),
            ("12.9 block-scaled-mma", "120f-real"),
            ("13.0 fp8-mma", "89-real;90-real;100-real;120-real;120-virtual"),
            ("13.0 fp8-mma --gpus a100,h100", "90-real;90-virtual"),
            ("12.4 tma max-perf", "90-real;90a-real;90-virtual"),
            ("12.4 bf16-mma", "80-real;90-real;90-virtual"),
        ]:
            with self.subTest(options):
                cuda, feature, *rest = options.split()
                arguments = ["--platform=x86_64", "--cuda", cuda, "--feature", feature, *rest]
                self.assertEqual(self.tool("suggest", *arguments).stdout, expected + "\n")

    def test_nothing_to_build_is_said(self):
        for options, words in [
            ("--cuda 12.4 --feature tcgen05", "needs CUDA 12.8 or later"),
            ("--cuda 12.2 --feature fp8-mma", "needs CUDA 12.4 or later"),
            ("--cuda 13.0 --feature wgmma --gpus a100,b200", "no target with wgmma serves"),
        ]:
            result = self.tool("suggest", *options.split())
            self.assertEqual(result.stdout, "")
            self.assertIn(words, result.stderr)
            self.tool("suggest", *options.split(), "--strict", code=1)

    def test_an_unknown_feature_lists_the_known(self):
        for command in ("suggest --cuda 13.0 --feature", "check 90 --feature", "features"):
            self.assertIn("wgmma, tcgen05", self.tool(*command.split(), "wmma", code=2).stderr)

    def test_check_names_the_gpus_that_miss_the_fast_path(self):
        for arguments, gpus, fix in [
            ("80-real;90 --feature wgmma", "H100 (9.0) has", "80-real;90;90a-real"),
            ("80-real;90 --feature fp8-mma", "RTX 4090 (8.9) has", "80-real;89-real;90"),
            ("100;100a-real --feature tcgen05", "B300 (10.3) and VR200", "100;100a-real;103f-real"),
            ("10.0+PTX --feature tcgen05 --gpus b300", "B300 (10.3) has", "10.0+PTX;10.3a"),
            ("90 --feature tcgen05 --cuda 12.4", "B200", None),
        ]:
            with self.subTest(arguments):
                report = self.report("check", *arguments.split())
                self.assertEqual(rules(report), ["missing-feature"])
                self.assertIn(gpus, report["findings"][0]["message"])
                self.assertEqual(report["findings"][0].get("fix"), fix)
        self.assertEqual(rules(self.report("check", "90;90a-real", "--feature", "wgmma")), [])

    def test_own_images(self):
        def chosen(images, own):
            options = ["--name=k", "--cuda=12.8", f"--feature=fast={own}"]
            return self.report("header", images, *options)["features"][0]

        self.assertEqual(chosen("80;90", "90a-real,100f,120a")["list"], "90a-real")
        self.assertIn("serves a GPU", chosen("80", "90a")["reason"])
        self.assertIn("CUDA 12.8 has none", chosen("100", "100f")["reason"])
        self.assertFalse(chosen("90", "90")["restricted"])
        for own, words in {"x=91a": "no known toolkit", "x=9.0": "9.0", "tma=90": "taken"}.items():
            options = ["--name=k", "--cuda=13.0", f"--feature={own}"]
            self.assertIn(words, self.tool("header", "90", *options, code=2).stderr)


class HeaderFunctions(Case):
    def test_they_agree_with_the_model_in_c_and_cpp(self):
        known = [35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 88, 89, 90, 100]
        numbers = known + list(range(101, 160)) + [299]
        source = self.write(
            "main.c",
            '#include "k.h"\n#include <stdio.h>\nint main(void) {\n'
            + "".join(
                f'printf("%d", k{name}_runs_on({n // 10}, {n % 10}));\n'
                for name in ("", "_tcgen05", "_fp8_mma")
                for n in numbers
            )
            + "return 0; }\n",
        )
        for images, cuda in [
            ("75-real;80-real;90-real;100-real;110-real;120", "13.0"),
            ("53-real;72-real;86-real;90a;101a-real;100a-real", "12.8"),
            ("87;101;103a-real", "12.9"),
        ]:
            options = [images, "--name=k", "--cuda", cuda, "--platform=aarch64"]
            report = self.report("header", *options, "--feature=tcgen05", "--feature=fp8-mma")
            self.write("k.h", report["header"])
            expected = ""
            for own in [images] + [feature["list"] for feature in report["features"]]:
                status = {}
                for part in (numbers[:40], numbers[40:]):
                    gpus = ",".join(map(str, part))
                    status |= statuses(self.report("check", own, "--gpus", gpus, code=None))
                names = ["11.0" if n == 101 else f"{n // 10}.{n % 10}" for n in numbers]
                expected += "".join("0" if status[name] == "none" else "1" for name in names)
            for compiler, language in (("cc", "c"), ("c++", "c++")):
                flags = ["-Wall", "-Wextra", "-Wundef", "-Werror", "-x", language]
                run(program(compiler), *flags, source, "-o", self.folder / "main")
                self.assertEqual(run(self.folder / "main").stdout, expected)

"""--gpus: the names that people type."""

from support import Case, cases, statuses


class GpuNames(Case):
    def ask(self, name, **options):
        return self.report("check", "30-virtual", "--gpus", name, **options)

    def test_rows(self):
        for row in cases("gpu_names.tsv"):
            with self.subTest(row["name"]):
                if row["expect"] in ("ambiguous", "unknown"):
                    self.assertIn(row["expect"], self.ask(row["name"], code=2)["error"])
                else:
                    self.assertEqual(list(statuses(self.ask(row["name"]))), row["expect"].split())

    def test_the_output_of_nvidia_smi(self):
        listing = (
            "GPU 0: NVIDIA A100-SXM4-40GB (UUID: GPU-aaaaaaaa-1111-2222-3333-444444444444)\n"
            "  MIG 1g.5gb      Device  0: (UUID: MIG-bbbbbbbb-1111-2222-3333-444444444444)\n"
            "GPU 1: NVIDIA L4 (UUID: GPU-cccccccc-1111-2222-3333-444444444444)\n"
        )
        self.assertEqual(list(statuses(self.ask(listing))), ["8.0", "8.9"])

    def test_an_ambiguous_name_gets_its_choices(self):
        self.assertIn("7.5, 8.6, 8.9 or 12.0", self.ask("RTX 6000", code=2)["error"])

    def test_only_a_typo_in_a_word_gets_a_nearest_name(self):
        for name, nearest in {
            "hoper": "'Hopper'",
            "h1000": "'H100' (9.0)",
            "GTX 3090": "'RTX 3090' (8.6)",
            "Jetson Xaver": "'Jetson Xavier' (7.2)",
        }.items():
            self.assertIn(f"the nearest name is {nearest}", self.ask(name, code=2)["error"])
        for name in (
            "MX460",
            "rtx5900",
            "A200",
            "H10",
            "RTX",
            "TITAN W",
            "RTX B4000",
            "Jetson TX3",
        ):
            self.assertNotIn("nearest", self.ask(name, code=2)["error"])

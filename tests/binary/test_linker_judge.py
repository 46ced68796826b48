"""Whether a GPU is served, by the tool and by NVIDIA's linker, on seeded fatbins."""

from linker_judge import SeededCase


class SeededFatbins(SeededCase):
    def test_13_0(self):
        self.assertEqual(self.judge("13.0"), {})

"""The linker as a judge, with the toolkits that know other GPUs."""

from linker_judge import SeededCase


class OtherToolkits(SeededCase):
    def test_12_8(self):
        self.judge("12.8")

    def test_12_9(self):
        self.judge("12.9")

    def test_13_5(self):
        self.judge("13.5")

"""inspect --kernel on names whose signatures have no reasonable length."""

import string

from support import Case


def doubling(name):
    """Each parameter names the one before it twice."""
    digits = (string.digits + string.ascii_uppercase)[:32]
    return f"_Z{len(name)}{name}1PIiiE" + "".join(f"S_IS{d}_S{d}_E" for d in digits)


class Demangling(Case):
    def search(self, names, pattern):
        entries = "".join(f".visible .entry {name}()\n{{\ntrap;\n}}\n" for name in names)
        self.write("k.ptx", ".version 8.0\n.target sm_80\n.address_size 64\n" + entries)
        return self.tool("inspect", "k.ptx", "--kernel", pattern, code=None, timeout=60).stdout

    def test_such_a_name_stays_mangled_and_the_next_is_read(self):
        self.need_posix("a C++ runtime")
        names = [doubling("first"), "_Z6secondPf"]
        self.assertIn("_Z5first1PIiiES_IS0_S0_E", self.search(names, "first"))
        self.assertIn("second(float*)", self.search(names, "second"))

    def test_thousands_of_them_end(self):
        names = [doubling(f"k{number}x") for number in range(3000)]
        self.assertIn("_Z6k2999x1P", self.search(names, "k2999x"))

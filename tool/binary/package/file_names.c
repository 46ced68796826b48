#include "binary/package/file_names.h"

#include "base/path.h"

#include <string.h>

/* Takes the first of the space-separated `endings` that `name` has. */
static bool name_take_ending(struct span *name, const char *endings) {
    for (struct span rest = span_of(endings), ending; span_take_word(&rest, " ", &ending);) {
        size_t same = 0;
        while (same < ending.length && same < name->length &&
               to_lower(name->data[name->length - 1 - same]) ==
                   ending.data[ending.length - 1 - same])
            same++;
        if (same == ending.length) {
            name->length -= same;
            return true;
        }
    }
    return false;
}

enum file_name_kind file_name_kind_of(const char *path) {
    static const struct {
        const char *endings;
        enum file_name_kind kind;
    } rows[] = {
        {".pth.tar .pt.tar", NAME_PLAIN}, /* PyTorch's checkpoints, which need not be tar */
        {".whl .conda .deb .nupkg .rpm", NAME_INSTALLABLE},
        {".zip .tar .tgz .tbz .tbz2 .txz .tzst .7z .rar .cpio .sqsh .squashfs", NAME_ARCHIVE},
        {".cubin .ptx .fatbin", NAME_DEVICE_CODE},
        {".so .dll .pyd", NAME_LIBRARY},
        {".o .obj .a .lib .exe", NAME_OBJECT},
    };
    struct span name = path_base_name(span_of(path));
    if (span_take_prefix(&name, "._")) /* where macOS keeps a file's attributes */
        return NAME_PLAIN;
    name_take_ending(&name, ".gz .bz2 .xz .zst .lz4 .lz .lzma .lzo .br .z");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (name_take_ending(&name, rows[i].endings))
            return rows[i].kind;
    while (name.length && is_one_of(name.data[name.length - 1], ".0123456789"))
        name.length--;
    if (name_take_ending(&name, ".so"))
        return NAME_LIBRARY;
    return span_is_among(name, "ptxas ptxas-blackwell") ? NAME_LIBRARY : NAME_PLAIN;
}

struct span name_digest(const char *path) {
    struct span name = path_base_name(span_of(path));
    span_take_prefix(&name, "sha256:");
    size_t digits = strspn(name.data, "0123456789abcdef");
    struct span ending = span_slice(name, digits, name.length);
    name_take_ending(&ending, ".json .tar .tar.gz");
    bool is_digest = !ending.length && (digits == SHA256_DIGITS || digits == SHA512_DIGITS);
    return span_slice(name, 0, is_digest ? digits : 0);
}

bool name_is_saved_layer(const char *path) {
    return span_equals(path_base_name(span_of(path)), "layer.tar");
}

bool name_is_in_tests(const char *path) {
    static const char *const folders[] = {"test",      "tests",     "testing", "testdata",
                                          "test_data", "test-data", "fixtures"};
    for (struct span rest = path_folder(span_of(path)), part; span_take_word(&rest, "/!", &part);)
        for (size_t i = 0; i < COUNT_OF(folders); i++)
            if (span_equals(part, folders[i]))
                return true;
    return false;
}

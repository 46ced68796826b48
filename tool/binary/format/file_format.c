#include "binary/format/file_format.h"

#include "binary/format/ar.h"
#include "binary/format/elf.h"
#include "binary/format/pe.h"
#include "binary/format/ptx.h"

enum { FORMAT_HEAD = 8192 };

/* PTX may begin with a licence, or with a listing of its source. */
static bool file_is_ptx(struct region file) {
    struct fatbin_entry entry;
    for (uint64_t size = FORMAT_HEAD;; size *= 8) {
        struct view head = region_view(file, 0, size);
        struct span text = view_text(head);
        if (ptx_read_header(text, head.size < size, &entry))
            return true;
        if (head.size < size || size > CONTENT_IMAGE_LIMIT || !ptx_is_all_comment(text))
            return false;
    }
}

enum file_format file_format_of(struct region file) {
    static const struct {
        size_t offset;
        const char *magic;
        enum file_format format;
    } magics[] = {
        {0, AR_MAGIC "debian-binary", FILE_FORMAT_DEB},
        {0, AR_MAGIC, FILE_FORMAT_AR},
        {0, AR_THIN_MAGIC, FILE_FORMAT_THIN_AR},
        {0, FATBIN_MAGIC, FILE_FORMAT_FATBIN},
        {0, "PK\3\4", FILE_FORMAT_ZIP},
        {0, "\x1F\x8B\x08", FILE_FORMAT_GZIP},
        {0, "\x28\xB5\x2F\xFD", FILE_FORMAT_COMPRESSED},
        {0, "\x50\x2A\x4D\x18", FILE_FORMAT_COMPRESSED}, /* pzstd begins with a skippable frame */
        {0, "\3757zXZ", FILE_FORMAT_COMPRESSED},
        {4, "1AY&SY", FILE_FORMAT_COMPRESSED}, /* bzip2's first block */
        {0, "\x04\x22\x4D\x18", FILE_FORMAT_COMPRESSED},
    };
    struct view head = region_view(file, 0, FORMAT_HEAD);
    if (view_matches(head, 0, ELF_MAGIC)) {
        if (view_u8(head, 5) == 2) /* CUDA has no big-endian host */
            return FILE_FORMAT_OTHER;
        return view_u16(head, 18) == ELF_MACHINE_CUDA ? FILE_FORMAT_CUBIN : FILE_FORMAT_ELF;
    }
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (view_matches(head, magics[i].offset, magics[i].magic))
            return magics[i].format;
    if (span_equals(view_string(view_slice(head, 257, 8), 0), "ustar") ||
        span_equals(view_string(view_slice(head, 257, 8), 0), "ustar  "))
        return FILE_FORMAT_TAR;
    if (pe_is_image(head) || pe_is_object(head))
        return FILE_FORMAT_PE;
    return file_is_ptx(file) ? FILE_FORMAT_PTX : FILE_FORMAT_OTHER;
}

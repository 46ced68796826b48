/* Reads an image's target and toolkit from the image itself. nvcc's entry headers agree with the
 * image, but other producers' do not. XLA puts a plain header over sm_90a PTX, and the driver goes
 * by the text. */
#ifndef ARCHPOLICY_BINARY_FORMAT_IMAGE_IDENTITY_H
#define ARCHPOLICY_BINARY_FORMAT_IMAGE_IDENTITY_H

#include "binary/format/image_loader.h"

/* Reading a cubin's toolkit can be slow, so it is read once for each kind of cubin in a file. The
 * indexes are: it has a note; it is for sm_100 or later; its packing. A value is 0 until one was
 * read, and -1 if that one named no toolkit. */
struct toolkit_cache {
    int toolkits[2][2][PACKING_OTHER + 1];
};

/* Corrects the entry's image and version, and sets its toolkit where that can be read. */
bool image_identify(struct toolkit_cache *cache, struct image_loader *loader, struct region file,
                    struct fatbin_entry *entry, struct error *error);

#endif

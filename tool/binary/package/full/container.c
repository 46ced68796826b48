#include "binary/package/full/container.h"

#include "base/path.h"
#include "binary/package/file_names.h"
#include "binary/package/metadata.h"

#include <jansson.h>
#include <string.h>

enum { INDEX_DEPTH_LIMIT = 4, IMAGE_LIMIT = 1000, LABEL_DIGITS = 12 };

/* A file of an image, as a manifest refers to it. */
struct blob {
    const char *path;   /* within the image's folder */
    const char *digest; /* in hexadecimal; NULL if none is stated */
    const char *shown;
};

/* An image that an index lists. It is read only if it is for the chosen platform. */
struct candidate {
    const char *label, *architecture, *identity;
    struct {
        struct blob *items;
        size_t count, capacity;
    } layers;
    const char *problem; /* with its manifest or configuration */
    bool is_absent;      /* an index names all platforms, even if only one was saved */
};

struct container_reader {
    struct arena *arena;
    struct file_tree *tree;
    const char *folder;
    struct container result;
    struct {
        struct candidate *items;
        size_t count, capacity;
    } candidates;
    size_t descriptors;
    struct file_nodes plain_files; /* that a manifest lists, but not as layers of a root */
};

/* NULL where there is no such string. */
static const char *container_text(const struct container_reader *reader, const json_t *object,
                                  const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? span_copy(reader->arena, span_of(text)) : NULL;
}

static void container_fail(struct container_reader *reader, const char *message) {
    finding_add(reader->arena, &reader->result.findings, RULE_UNREAD_FILE, SEVERITY_ERROR, "%s",
                message);
}

static struct file_node *container_node(const struct container_reader *reader, const char *path) {
    return file_tree_follow(reader->tree, path_join(reader->arena, reader->folder, path));
}

static const char *digest_digits(const char *digest) {
    const char *colon = strchr(digest, ':');
    return colon ? colon + 1 : digest;
}

static struct blob blob_of_descriptor(const struct container_reader *reader,
                                      const json_t *descriptor) {
    const char *digest = container_text(reader, descriptor, "digest");
    digest = digest ? digest : "(no digest)";
    const char *digits = digest_digits(digest);
    const char *path =
        text_format(reader->arena, "blobs/%.*s/%s", (int)strcspn(digest, ":"), digest, digits);
    return (struct blob){container_node(reader, path) ? path : digits, digits, digest};
}

static struct blob blob_of_path(const struct container_reader *reader, const char *path) {
    path = path ? span_copy(reader->arena, span_of(path)) : "(no name)";
    struct span digest = name_digest(path);
    return (struct blob){path, digest.length ? span_copy(reader->arena, digest) : NULL, path};
}

/* The blob's contents, which may be empty. Sets `problem` if it is missing, unreadable or has the
 * wrong digest. */
static struct file_contents blob_open(const struct container_reader *reader, const char *role,
                                      struct blob blob, const char **problem) {
    struct file_node *node = container_node(reader, blob.path);
    struct file_contents contents =
        node && node->file.contents ? *node->file.contents : (struct file_contents){0};
    const char *fault = NULL;
    bool is_verified = blob.digest && contents.digest && !strcmp(contents.digest, blob.digest);
    if (!node || node->file.kind != FILE_REGULAR)
        fault = "is missing";
    else if (blob.digest && contents.digest && *contents.digest && !is_verified)
        fault = text_format(reader->arena, "has the wrong digest: its content gives %s",
                            contents.digest);
    /* Some tools leave out a layer's end marker, and a layer may have no files. */
    else if (contents.problem &&
             !(is_verified && (contents.is_blank || contents.obstacle == OBSTACLE_NO_END)))
        fault = text_format(reader->arena, "cannot be read: %s", contents.problem);
    else if (blob.digest && !is_verified)
        fault = contents.digest ? "cannot be checked: this libarchive was built without digests"
                                : "is damaged, encrypted or of an unknown format";
    if (node)
        node->is_taken = true;
    *problem =
        fault ? text_format(reader->arena, "the image's %s %s %s", role, blob.shown, fault) : NULL;
    return contents;
}

/* The caller releases the result. It is NULL exactly if `problem` is set. */
static json_t *blob_parse(const struct container_reader *reader, const char *role, struct blob blob,
                          const char **problem) {
    const struct metadata *metadata = blob_open(reader, role, blob, problem).metadata;
    json_t *json = metadata && !*problem
                       ? json_loadb(metadata->json.data, metadata->json.length, 0, NULL)
                       : NULL;
    if (!json && !*problem)
        *problem = text_format(reader->arena, "the image's %s %s is malformed", role, blob.shown);
    return json;
}

/* Also checks that the configuration and the manifest agree on the layers. */
static void candidate_configure(struct container_reader *reader, struct candidate *candidate,
                                struct blob blob) {
    json_t *configuration = blob_parse(reader, "configuration", blob, &candidate->problem);
    const json_t *digests = json_object_get(json_object_get(configuration, "rootfs"), "diff_ids");
    const char *architecture = container_text(reader, configuration, "architecture");
    candidate->architecture = architecture ? architecture : candidate->architecture;
    if (configuration && json_array_size(digests) != candidate->layers.count)
        candidate->problem = text_format(
            reader->arena, "the image's configuration has %zu layers, and its manifest has %zu",
            json_array_size(digests), candidate->layers.count);
    for (size_t i = 0; !candidate->problem && i < candidate->layers.count; i++) {
        const char *digest = json_string_value(json_array_get(digests, i));
        struct blob *layer = &candidate->layers.items[i];
        if (digest && name_is_saved_layer(layer->path))
            layer->digest = span_copy(reader->arena, span_of(digest_digits(digest)));
    }
    json_decref(configuration);
}

static void candidate_add(struct container_reader *reader, struct candidate candidate) {
    for (size_t i = 0; i < reader->candidates.count; i++)
        if (!strcmp(reader->candidates.items[i].identity, candidate.identity))
            return; /* one image under two tags */
    if (!candidate.label)
        candidate.label = span_copy(
            reader->arena,
            span_slice(span_of(digest_digits(path_base_name(span_of(candidate.identity)).data)), 0,
                       LABEL_DIGITS));
    *PUSH(reader->arena, &reader->candidates) = candidate;
}

/* containerd keeps the manifests of all platforms, but the layers only of those that were pulled.
 * A few layers may be the same for all platforms, but not the first, which has the system. */
static bool candidate_lacks_layers(const struct container_reader *reader,
                                   const struct candidate *candidate) {
    size_t missing = 0;
    for (size_t i = 0; i < candidate->layers.count; i++)
        missing += !container_node(reader, candidate->layers.items[i].path);
    return missing && missing * 2 >= candidate->layers.count &&
           !container_node(reader, candidate->layers.items[0].path);
}

/* By the OCI image specification, an index may list things of any other type. */
static bool is_manifest_type(const char *type) {
    return !type ||
           span_is_among(
               span_of(type),
               "application/vnd.oci.image.manifest.v1+json application/vnd.oci.image.index.v1+json "
               "application/vnd.docker.distribution.manifest.v2+json "
               "application/vnd.docker.distribution.manifest.list.v2+json");
}

static void container_read_manifest(struct container_reader *reader, const json_t *manifest,
                                    struct candidate candidate) {
    const json_t *layers = json_object_get(manifest, "layers");
    const json_t *configuration = json_object_get(manifest, "config");
    const char *type = container_text(reader, configuration, "mediaType");
    bool is_image = !type || strstr(type, "image.config") || strstr(type, "container.image");
    for (size_t i = 0; i < json_array_size(layers); i++)
        *PUSH(reader->arena, &candidate.layers) =
            blob_of_descriptor(reader, json_array_get(layers, i));
    if (is_image) {
        candidate.is_absent = candidate.architecture && candidate_lacks_layers(reader, &candidate);
        candidate_configure(reader, &candidate, blob_of_descriptor(reader, configuration));
        candidate_add(reader, candidate);
        return;
    }
    /* A registry also keeps plain files this way, wheels among them. */
    for (size_t i = 0; i < candidate.layers.count; i++) {
        struct file_node *node = container_node(reader, candidate.layers.items[i].path);
        if (node)
            *PUSH(reader->arena, &reader->plain_files) = node;
        else
            container_fail(reader, text_format(reader->arena, "the file %s is missing",
                                               candidate.layers.items[i].shown));
    }
}

/* An index, or the manifest of one image. */
static void container_read_index(struct container_reader *reader, const json_t *index,
                                 struct candidate outer, int depth) {
    const json_t *descriptors = json_object_get(index, "manifests");
    if (!descriptors)
        container_read_manifest(reader, index, outer);
    for (size_t i = 0; i < json_array_size(descriptors); i++) {
        if (depth == INDEX_DEPTH_LIMIT || reader->descriptors++ >= IMAGE_LIMIT) {
            container_fail(reader, text_format(reader->arena,
                                               "past the limit of %d images or %d nested indexes",
                                               IMAGE_LIMIT, INDEX_DEPTH_LIMIT));
            return;
        }
        const json_t *descriptor = json_array_get(descriptors, i);
        const json_t *notes = json_object_get(descriptor, "annotations");
        struct blob blob = blob_of_descriptor(reader, descriptor);
        struct candidate candidate = {
            .label = container_text(reader, notes, "io.containerd.image.name"),
            .architecture =
                container_text(reader, json_object_get(descriptor, "platform"), "architecture"),
            .identity = blob.shown};
        if (!candidate.label)
            candidate.label = container_text(reader, notes, "org.opencontainers.image.ref.name");
        candidate.label = candidate.label ? candidate.label : outer.label;
        if (json_object_get(notes, "vnd.docker.reference.digest"))
            continue; /* an attestation, which says how an image was built */
        const char *type = container_text(reader, descriptor, "mediaType");
        if (!is_manifest_type(type)) {
            finding_add(
                reader->arena, &reader->result.findings, RULE_UNREAD_FILE, SEVERITY_NOTE,
                "the index lists something of the type %s, which is no image and was not read",
                text_excerpt(reader->arena, span_of(type)));
            continue;
        }
        json_t *inner = blob_parse(reader, "manifest", blob, &candidate.problem);
        candidate.is_absent = candidate.architecture && !container_node(reader, blob.path);
        if (inner)
            container_read_index(reader, inner, candidate, depth + 1);
        else
            candidate_add(reader, candidate);
        json_decref(inner);
    }
}

/* The manifest.json of `docker save`. */
static void container_read_saved(struct container_reader *reader, const json_t *images) {
    if (json_array_size(images) > IMAGE_LIMIT)
        container_fail(reader,
                       text_format(reader->arena, "past the limit of %d images", IMAGE_LIMIT));
    for (size_t i = 0; i < json_array_size(images) && i < IMAGE_LIMIT; i++) {
        const json_t *image = json_array_get(images, i), *layers = json_object_get(image, "Layers");
        const char *tag = json_string_value(json_array_get(json_object_get(image, "RepoTags"), 0));
        struct blob configuration = blob_of_path(reader, container_text(reader, image, "Config"));
        struct candidate candidate = {.label = tag ? span_copy(reader->arena, span_of(tag)) : NULL,
                                      .identity = configuration.path};
        for (size_t j = 0; j < json_array_size(layers); j++)
            *PUSH(reader->arena, &candidate.layers) =
                blob_of_path(reader, json_string_value(json_array_get(layers, j)));
        candidate_configure(reader, &candidate, configuration);
        candidate_add(reader, candidate);
    }
}

static bool candidate_platform(const struct candidate *candidate, enum platform *platform) {
    struct span architecture = span_of(candidate->architecture ? candidate->architecture : "");
    *platform = span_equals(architecture, "arm64") ? PLATFORM_AARCH64 : PLATFORM_X86_64;
    return *platform == PLATFORM_AARCH64 || span_equals(architecture, "amd64");
}

static void container_take(struct container_reader *reader, const struct candidate *candidate) {
    struct container_image image = {.label = candidate->label};
    image.has_platform = candidate_platform(candidate, &image.platform);
    if (candidate->problem)
        container_fail(reader, candidate->problem);
    for (size_t i = 0; i < candidate->layers.count; i++) {
        const char *problem;
        struct blob layer = candidate->layers.items[i];
        struct file_contents contents = blob_open(reader, "layer", layer, &problem);
        if (contents.listing && contents.listing->kind == LISTING_TAR)
            *PUSH(reader->arena, &image.layers) = contents.listing;
        else if (!problem && !contents.is_blank)
            problem = text_format(reader->arena, "the image's layer %s is not a tar", layer.shown);
        if (problem)
            container_fail(reader, problem);
        else if (!layer.digest)
            finding_add(reader->arena, &reader->result.findings, RULE_UNREAD_FILE, SEVERITY_NOTE,
                        "the digest of the image's layer %s was not checked", layer.shown);
    }
    *PUSH(reader->arena, &reader->result.images) = image;
}

/* Chooses the images to read, since a report is for one CPU. If the index has only one platform,
 * that is read whatever --platform says, as a single binary would be. */
static void container_choose(struct container_reader *reader, const enum platform *asked) {
    bool has[PLATFORM_AARCH64 + 1] = {false}, names_asked = false;
    enum platform platform;
    for (size_t i = 0; i < reader->candidates.count; i++) {
        if (candidate_platform(&reader->candidates.items[i], &platform)) {
            has[platform] |= !reader->candidates.items[i].is_absent;
            names_asked |= asked && platform == *asked;
        }
    }
    bool chooses = names_asked || has[PLATFORM_X86_64] || has[PLATFORM_AARCH64];
    enum platform chosen = names_asked            ? *asked
                           : has[PLATFORM_X86_64] ? PLATFORM_X86_64
                                                  : PLATFORM_AARCH64;
    struct strings others = {0};
    for (size_t i = 0; i < reader->candidates.count; i++) {
        const struct candidate *candidate = &reader->candidates.items[i];
        bool is_known = candidate_platform(candidate, &platform);
        if (!chooses || !candidate->architecture || (is_known && platform == chosen))
            container_take(reader, candidate);
        else if (!is_known && !candidate->is_absent && !names_asked)
            *PUSH(reader->arena, &others) = candidate->architecture;
    }
    if (!asked && has[PLATFORM_X86_64] && has[PLATFORM_AARCH64])
        finding_add(reader->arena, &reader->result.findings, RULE_UNREAD_FILE, SEVERITY_WARNING,
                    "only the image for x86_64 was read; name that or aarch64 with --platform");
    if (others.count)
        finding_add(reader->arena, &reader->result.findings, RULE_UNREAD_FILE, SEVERITY_NOTE,
                    "no image for %s was read", text_enumerate(reader->arena, &others, "or"));
}

/* Whether anything in `folder`, or `depth` folders down, is named as the parts of images are. With
 * `takes`, all such are taken: a layout keeps old layers, and those of other platforms. */
static bool container_parts(struct arena *arena, const struct file_node *folder, int depth,
                            bool takes) {
    struct file_nodes children = file_tree_children(arena, folder);
    bool found = false;
    for (size_t i = 0; i < children.count; i++) {
        struct file_node *node = children.items[i];
        const char *name = span_copy(arena, node->part);
        bool is_digest = name_digest(name).length > 0;
        if (node->file.kind != FILE_DIRECTORY && (is_digest || name_is_saved_layer(name))) {
            found = true;
            node->is_taken |= takes;
        } else if (depth && (is_digest || !strcmp(name, "blobs") || !strncmp(name, "sha", 3))) {
            found |= container_parts(arena, node, depth - 1, takes);
        }
    }
    return found;
}

const char *container_folder(struct arena *arena, struct file_tree *tree, const char *path) {
    struct span name = path_base_name(span_of(path));
    bool is_layout = span_equals(name, "oci-layout");
    if (!is_layout && !span_equals(name, "manifest.json"))
        return NULL;
    struct file_node *mark = file_tree_find(tree, path);
    const char *folder = span_copy(arena, path_folder(span_of(path)));
    const struct file_node *node = file_tree_find(tree, folder);
    if (!mark || mark->is_taken || !node)
        return NULL;
    if (is_layout) {
        mark->is_taken = true;
        return folder;
    }
    if (file_tree_child(tree, node, span_of("oci-layout")))
        return NULL;
    /* Many things are named manifest.json. */
    const struct metadata *about = mark->file.contents ? mark->file.contents->metadata : NULL;
    bool says_so =
        about &&
        ((span_contains(about->json, "\"Config\"") && span_contains(about->json, "\"Layers\"")) ||
         (span_contains(about->json, "\"schemaVersion\"") &&
          container_parts(arena, node, 0, false)));
    bool has_saved_layers = false;
    struct file_nodes children = file_tree_children(arena, node);
    for (size_t i = 0; i < children.count; i++)
        has_saved_layers |= file_tree_child(tree, children.items[i], span_of("layer.tar")) != NULL;
    mark->is_taken = says_so || has_saved_layers;
    return mark->is_taken ? folder : NULL;
}

struct container container_read(struct arena *arena, struct file_tree *tree, const char *folder,
                                const enum platform *platform) {
    struct container_reader reader = {.arena = arena, .tree = tree, .folder = folder};
    bool is_layout = container_node(&reader, "oci-layout") != NULL;
    /* Docker writes both index.json and manifest.json, and the first may be empty. */
    for (int turn = is_layout ? 0 : 1; turn < 2 && !reader.candidates.count; turn++) {
        const char *name = turn ? "manifest.json" : "index.json", *problem;
        if (turn && is_layout && !container_node(&reader, name))
            break;
        json_t *index = blob_parse(&reader, "index", blob_of_path(&reader, name), &problem);
        if (!index)
            container_fail(&reader, problem);
        else if (json_is_array(index))
            container_read_saved(&reader, index);
        else
            container_read_index(&reader, index, (struct candidate){.identity = name}, 0);
        json_decref(index);
    }
    container_choose(&reader, platform);
    const struct file_node *node = file_tree_find(tree, folder);
    if (reader.result.images.count && node)
        container_parts(arena, node, 2, true);
    for (size_t i = 0; i < reader.plain_files.count; i++)
        reader.plain_files.items[i]->is_taken = false;
    return reader.result;
}

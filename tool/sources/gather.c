#include "sources/gather.h"

#include "base/file.h"
#include "sources/target_macro.h"

#include <string.h>

enum { LARGEST_SOURCE = 256 * 1024 * 1024, MISSING_HEADERS_SHOWN = 3 };

struct gathering {
    struct arena *arena;
    const struct source_request *request;
    struct gathered_sources *result;
    struct strings parts;      /* of the names that are watched in code */
    struct table real_paths;   /* of every file and folder that was taken */
    struct table tails;        /* "c.h", "b/c.h" and "a/b/c.h" for each file of a folder */
    struct table tried, found; /* paths at which a header was sought, and was there */
    struct table missing;      /* the names in `missing_names` */
    struct strings missing_names;
    struct finding first_missing; /* its place */
    size_t seen;                  /* sources met in folders, twice or not */
    char *text;                   /* of the file in hand */
    size_t text_capacity;
};

/* True if the name is new to the set. */
static bool gather_remember(struct gathering *job, struct table *set, const char *name) {
    if (table_find(set, 0, span_of(name)))
        return false;
    *table_place(job->arena, set, 0, span_of(name)) = job;
    return true;
}

static const char *gather_join(struct arena *arena, struct span folder, struct span name) {
    char *path = arena_allocate(arena, folder.length + name.length + 2, 1);
    size_t length = folder.length;
    memcpy(path, folder.data, length);
    if (length && !is_one_of(path[length - 1], "/\\"))
        path[length++] = '/';
    memcpy(path + length, name.data, name.length);
    return path;
}

static void gather_trouble(struct gathering *job, const char *message) {
    finding_add(job->arena, &job->result->findings, RULE_UNREAD_FILE, SEVERITY_ERROR,
                "%s; its guards were not read", message);
}

/* `real` is NULL where it is not known yet. */
static void gather_file(struct gathering *job, const char *path, const char *real) {
    bool is_walked = real != NULL;
    real = real ? real : file_real_path(job->arena, path);
    if (gather_remember(job, &job->real_paths, real ? real : path))
        *PUSH(job->arena, &job->result->files) =
            (struct scanned_file){.path = path, .is_walked = is_walked};
}

static bool has_source_suffix(const char *name) {
    static const char *const suffixes[] = {"cu",  "cuh", "h",   "hh",  "hpp", "hxx",
                                           "h++", "c",   "cc",  "cpp", "cxx", "c++",
                                           "inl", "inc", "ipp", "tpp", "tcc", "cuinc"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < COUNT_OF(suffixes); i++)
        if (span_equals_any_case(span_of(dot + 1), suffixes[i]))
            return true;
    return false;
}

static void gather_folder(struct gathering *job, const char *path, const char *real) {
    struct arena *arena = job->arena;
    struct directory entries;
    struct error error;
    real = real ? real : file_real_path(arena, path);
    if (real && !gather_remember(job, &job->real_paths, real)) {
        job->seen++;
        return;
    }
    if (!directory_list(arena, path, &entries, &error)) {
        job->seen++;
        gather_trouble(job, error.message);
        return;
    }
    for (size_t i = 0; i < entries.count; i++) {
        struct directory_entry entry = entries.items[i];
        bool is_source = has_source_suffix(entry.name), is_link = entry.kind == FILE_LINK;
        if (entry.kind == FILE_REGULAR && !is_source)
            continue;
        const char *child = gather_join(arena, span_of(path), span_of(entry.name));
        const char *real_child =
            is_link || !real ? NULL : gather_join(arena, span_of(real), span_of(entry.name));
        if ((is_link ? file_kind(child) : entry.kind) == FILE_DIRECTORY) {
            if (entry.name[0] != '.')
                gather_folder(job, child, real_child);
        } else if (is_source) {
            job->seen++;
            gather_file(job, child, real_child);
            for (const char *slash = real_child; slash && (slash = strchr(slash, '/'));)
                gather_remember(job, &job->tails, ++slash);
        } else if (entry.kind == FILE_MISSING) {
            gather_trouble(job, text_format(arena, "%s: cannot tell what it is", child));
        }
    }
}

static bool gather_header_at(struct gathering *job, struct span folder, struct span name) {
    const char *path = gather_join(job->arena, folder, name);
    if (gather_remember(job, &job->tried, path) && file_kind(path) == FILE_REGULAR) {
        gather_remember(job, &job->found, path);
        gather_file(job, path, NULL);
    }
    return table_find(&job->found, 0, span_of(path)) != NULL;
}

/* Whether the header is read. One that a named folder holds needs no search. */
static bool gather_header(struct gathering *job, const struct scanned_file *from, struct span name,
                          bool quoted) {
    const struct strings *folders = &job->request->include_folders;
    struct span beside = span_of(from->path);
    while (beside.length && !is_one_of(beside.data[beside.length - 1], "/\\"))
        beside.length--;
    if (name.length > 1 && (name.data[0] == '/' || name.data[1] == ':'))
        return gather_header_at(job, span_of(""), name);
    bool is_found = table_find(&job->tails, 0, name) != NULL;
    if (quoted && !(is_found && from->is_walked) && gather_header_at(job, beside, name))
        return true;
    /* Every match is taken, since the folders may be those of several targets. */
    for (size_t i = 0; i < folders->count; i++)
        is_found |= gather_header_at(job, span_of(folders->items[i]), name);
    return is_found;
}

/* Whether a header that was not found is taken to be the system's or the toolkit's. */
static bool is_system_header(struct span name, bool angled) {
    static const char *const starts[] = {"cuda/",
                                         "cub/",
                                         "thrust/",
                                         "nv/",
                                         "crt/",
                                         "cooperative_groups",
                                         "nvtx3/",
                                         "cuda.h",
                                         "cuda_runtime",
                                         "cuda_fp",
                                         "cuda_bf16",
                                         "cublas",
                                         "device_launch_parameters.h",
                                         "hip/",
                                         "sys/",
                                         "linux/",
                                         "bits/",
                                         "arpa/",
                                         "net/",
                                         "netinet/",
                                         "mach/",
                                         "experimental/"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_take_prefix(&name, starts[i]))
            return true;
    return angled && !span_contains(name, "/") && !span_take_suffix(&name, ".cuh");
}

static void gather_include(struct gathering *job, const struct scanned_file *from,
                           const struct directive *include) {
    struct span rest = include->text, name;
    struct lexeme first;
    if (!lexeme_take(&rest, &first))
        return;
    bool quoted = first.kind == LEXEME_STRING, angled = span_equals(first.text, "<");
    name = angled ? span_slice(rest, 0, span_find(rest, ">")) : span_trim(first.text, "\"");
    if (((quoted || angled) && gather_header(job, from, name, quoted)) ||
        is_system_header(name, angled))
        return;
    const char *shown = text_excerpt(job->arena, name);
    if (!gather_remember(job, &job->missing, shown))
        return;
    if (job->missing_names.count == 0)
        job->first_missing = (struct finding){.path = from->path, .line = include->line};
    *PUSH(job->arena, &job->missing_names) = shown;
}

static void note_missing_headers(struct gathering *job) {
    struct strings shown = job->missing_names;
    if (shown.count == 0)
        return;
    strings_abridge(job->arena, &shown, MISSING_HEADERS_SHOWN, "headers");
    struct finding *finding =
        finding_add(job->arena, &job->result->findings, RULE_UNREAD_FILE, SEVERITY_NOTE,
                    "no guard was read in %s, which %s not found; --include-dir says where to look",
                    text_enumerate(job->arena, &shown, "and"), shown.count == 1 ? "was" : "were");
    finding->path = job->first_missing.path;
    finding->line = job->first_missing.line;
}

/* The text lasts until the next call. */
static bool gather_text(struct gathering *job, const char *path, struct span *text,
                        struct error *error) {
    struct file file;
    if (!file_open(path, &file, error))
        return false;
    bool ok = file.size <= LARGEST_SOURCE ||
              FAIL(error, "%s: larger than %d MiB", path, LARGEST_SOURCE >> 20);
    size_t size = ok ? (size_t)file.size : 0;
    if (size >= job->text_capacity) {
        job->text_capacity = 2 * size + 1;
        job->text = arena_allocate(job->arena, job->text_capacity, 1);
    }
    ok = ok && file_read_at(&file, 0, job->text, size, error);
    file_close(&file);
    job->text[size] = '\0';
    *text = (struct span){job->text, size};
    return ok && (strlen(job->text) == size ||
                  FAIL(error, "%s: has a NUL byte, so it is binary or UTF-16", path));
}

static void gather_all_files(struct gathering *job) {
    struct scanned_files *files = &job->result->files;
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        struct scanned_file file = files->items[i];
        struct error error;
        struct span text;
        if (!gather_text(job, file.path, &text, &error)) {
            gather_trouble(job, error.message);
            continue;
        }
        file.directives = directives_scan(job->arena, text, &job->parts);
        files->items[kept++] = file;
        for (size_t j = 0; j < file.directives.count; j++)
            if (file.directives.items[j].kind == DIRECTIVE_INCLUDE)
                gather_include(job, &file, &file.directives.items[j]);
    }
    files->count = kept;
}

/* Code may use an alias whose name the first reading did not watch for. */
static void gather_alias_mentions(struct gathering *job) {
    const struct macro_table *macros = &job->result->macros;
    size_t watched = job->parts.count;
    for (size_t i = 0; i < macros->all.count; i++) {
        const struct macro *macro = macros->all.items[i];
        bool is_new = macro->is_alias;
        for (size_t j = 0; is_new && j < job->parts.count; j++)
            is_new = !span_contains(macro->name, job->parts.items[j]);
        if (is_new)
            *PUSH(job->arena, &job->parts) = span_copy(job->arena, macro->name);
    }
    for (size_t i = 0; job->parts.count > watched && i < job->result->files.count; i++) {
        struct scanned_file *file = &job->result->files.items[i];
        struct error error;
        struct span text;
        if (!gather_text(job, file->path, &text, &error)) {
            gather_trouble(job, error.message);
            continue;
        }
        size_t part = watched;
        while (part < job->parts.count && !*directives_find_part(text, job->parts.items[part]))
            part++;
        if (part < job->parts.count)
            file->directives = directives_scan(job->arena, text, &job->parts);
    }
}

static bool gather_path(struct gathering *job, const char *path, struct error *error) {
    enum file_kind kind = file_kind(path);
    if (kind == FILE_MISSING)
        return FAIL(error, "%s: no such source file or folder", path);
    job->seen = 0;
    (kind == FILE_DIRECTORY ? gather_folder : gather_file)(job, path, NULL);
    return kind != FILE_DIRECTORY || job->seen ||
           FAIL(error, "%s: the folder has no CUDA or C++ source", path);
}

bool sources_gather(struct arena *arena, const struct source_request *request,
                    struct gathered_sources *sources, struct error *error) {
    static const char *const parts[] = {TARGET_MACRO_PARTS};
    struct gathering job = {.arena = arena, .request = request, .result = sources};
    *sources = (struct gathered_sources){0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        *PUSH(arena, &job.parts) = parts[i];
    for (size_t i = 0; i < request->definitions.count; i++) {
        const char *text = request->definitions.items[i];
        int length = (int)strcspn(text, "=");
        text = text_format(arena, "%.*s %s", length, text, text[length] ? text + length + 1 : "1");
        macros_define(arena, &sources->macros, span_of(text), true);
    }
    for (size_t i = 0; i < request->paths.count; i++)
        if (!gather_path(&job, request->paths.items[i], error))
            return false;
    gather_all_files(&job);
    guards_learn_macros(arena, &sources->files, &sources->macros);
    gather_alias_mentions(&job);
    note_missing_headers(&job);
    return true;
}

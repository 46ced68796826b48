#include "sources/gather.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/path.h"
#include "sources/target_macro.h"

#include <string.h>

enum { LARGEST_SOURCE = 256 * 1024 * 1024, MISSING_HEADERS_SHOWN = 3 };

struct gathering {
    struct arena *arena;
    const struct source_request *request;
    struct gathered_sources *result;
    struct strings parts;      /* see directives_scan */
    struct table real_paths;   /* of every file and folder that was taken */
    struct table tails;        /* "c.h", "b/c.h" and "a/b/c.h" for each file of a folder */
    struct table tried, found; /* paths at which a header was sought, and was there */
    struct table denied;       /* folders in which one could not be sought */
    struct table missing;      /* the names in `missing_names` */
    struct strings missing_names;
    struct finding first_missing; /* its place */
    size_t seen;                  /* sources met in folders, twice or not */
    char *text;                   /* of the file in hand */
    size_t text_capacity;
};

static void gather_report_unread(struct gathering *job, const char *message) {
    finding_add(job->arena, &job->result->findings, RULE_UNREAD_FILE, SEVERITY_ERROR,
                "%s; its guards were not read", message);
}

/* `real` is NULL where it is not known yet. */
static void gather_file(struct gathering *job, const char *path, const char *real) {
    bool is_walked = real != NULL;
    real = real ? real : file_real_path(job->arena, path);
    if (table_mark(job->arena, &job->real_paths, 0, span_of(real ? real : path)))
        *PUSH(job->arena, &job->result->files) =
            (struct scanned_file){.path = path, .is_walked = is_walked};
}

/* The files of a folder that are read. An #include may add any other. */
static const char source_endings[] =
    "cu cuh h hh hpp hxx h++ c cc cpp cxx c++ inl inc ipp tpp tcc cuinc";

/* Something may be there, but a folder on the way to it cannot be entered. */
static bool is_out_of_reach(const char *path, enum file_kind kind) {
    return kind == FILE_MISSING && !file_is_absent(path);
}

static void gather_folder(struct gathering *job, const char *path, const char *real) {
    struct arena *arena = job->arena;
    struct directory entries;
    struct error error;
    real = real ? real : file_real_path(arena, path);
    if (real && !table_mark(job->arena, &job->real_paths, 0, span_of(real))) {
        job->seen++;
        return;
    }
    if (!directory_list(arena, path, &entries, &error)) {
        job->seen++;
        gather_report_unread(job, error.message);
        return;
    }
    for (size_t i = 0; i < entries.count; i++) {
        struct directory_entry entry = entries.items[i];
        bool is_source = span_is_among(path_ending(span_of(entry.name)), source_endings);
        bool is_link = entry.kind == FILE_LINK;
        if (entry.kind == FILE_REGULAR && !is_source)
            continue;
        const char *child = path_join(arena, path, entry.name);
        const char *real_child = is_link || !real ? NULL : path_join(arena, real, entry.name);
        enum file_kind kind = is_link ? file_kind(child) : entry.kind;
        if (kind == FILE_DIRECTORY) {
            if (entry.name[0] != '.')
                gather_folder(job, child, real_child);
        } else if (is_source) {
            job->seen++;
            gather_file(job, child, real_child);
            for (const char *slash = real_child; slash && (slash = strchr(slash, '/'));)
                table_mark(job->arena, &job->tails, 0, span_of(++slash));
        } else if (is_out_of_reach(child, kind)) {
            gather_report_unread(job, text_format(arena, "%s: cannot tell what it is", child));
        }
    }
}

static bool gather_header_at(struct gathering *job, const char *folder, const char *name) {
    const char *path = path_join(job->arena, folder, name);
    if (table_mark(job->arena, &job->tried, 0, span_of(path))) {
        enum file_kind kind = file_kind(path);
        bool is_file = kind == FILE_REGULAR || kind == FILE_OTHER;
        bool is_denied = is_out_of_reach(path, kind);
        if (is_file || is_denied)
            table_mark(job->arena, &job->found, 0, span_of(path));
        /* Reading it reports the reason, which is the same for all of a folder. */
        if (is_file ||
            (is_denied && table_mark(job->arena, &job->denied, 0, path_folder(span_of(path)))))
            gather_file(job, path, NULL);
    }
    return table_find(&job->found, 0, span_of(path)) != NULL;
}

/* Whether the header is read. One that a named folder holds needs no search. */
static bool gather_header(struct gathering *job, const struct scanned_file *from, struct span name,
                          bool quoted) {
    const struct strings *folders = &job->request->include_folders;
    const char *wanted = span_copy(job->arena, name);
    if (path_is_absolute(name))
        return gather_header_at(job, "", wanted);
    struct span beside = span_of(from->path);
    beside.length -= path_base_name(beside).length;
    bool is_found = table_find(&job->tails, 0, name) != NULL;
    if (quoted && !(is_found && from->is_walked) &&
        gather_header_at(job, span_copy(job->arena, beside), wanted))
        return true;
    /* Every match is taken, since the folders may be those of several targets. */
    for (size_t i = 0; i < folders->count; i++)
        is_found |= gather_header_at(job, folders->items[i], wanted);
    return is_found;
}

/* Guesses: a header that was not found is the system's or the toolkit's if it is in one of these
 * folders, or has one of these names. */
static const char system_folders[] = "cuda cub thrust nv crt cooperative_groups nvtx3 hip sys "
                                     "linux bits arpa net netinet mach experimental";
static const char system_headers[] =
    "cuda.h cuda_runtime.h cuda_runtime_api.h cuda_fp4.h cuda_fp6.h cuda_fp8.h cuda_fp16.h "
    "cuda_fp16.hpp cuda_bf16.h cuda_bf16.hpp cublas.h cublas_v2.h cublas_api.h cublasLt.h "
    "cublasXt.h cooperative_groups.h device_launch_parameters.h";

static bool is_system_header(struct span name, bool angled) {
    struct span top = span_slice(name, 0, span_find(name, "/"));
    /* Many projects keep their own kernels in a folder named cuda. */
    if (span_equals(path_ending(name), "cuh"))
        return span_equals(top, "cub");
    return top.length < name.length ? span_is_among(top, system_folders)
                                    : angled || span_is_among(name, system_headers);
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
    if (!table_mark(job->arena, &job->missing, 0, span_of(shown)))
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
    if (ok)
        *text = encoding_mend_line_ends(job->arena, *text);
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
            gather_report_unread(job, error.message);
            continue;
        }
        file.directives = directives_scan(job->arena, text, &job->parts);
        file.instructions = inline_ptx_scan(job->arena, text);
        files->items[kept++] = file;
        for (size_t j = 0; j < file.directives.count; j++)
            if (file.directives.items[j].kind == DIRECTIVE_INCLUDE)
                gather_include(job, &file, &file.directives.items[j]);
    }
    files->count = kept;
}

/* An alias such as `#define MY_SM __CUDA_ARCH__` is known only after the first reading. Reads again
 * the files that may use one. */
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
            gather_report_unread(job, error.message);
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
    if (file_is_absent(path))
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

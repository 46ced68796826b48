#include "lint/files/gather.h"

#include "base/file.h"
#include "lint/files/walk.h"

/* Outside a repository, lint searches only so many folders around a named file. It may be in a home
 * directory. */
enum { FIRST_LINE_SIZE = 128, FOLDERS_AROUND = 200 };

static void report_unread(struct gathering *gathering, enum severity severity,
                          const struct project_file *file, const char *message) {
    struct finding finding = {RULE_UNREAD_FILE, severity,
                              span_copy(gathering->project->arena, span_of(message)),
                              .guess = doubts_guess(file->doubts, RULE_UNREAD_FILE)};
    lint_report_file(gathering->report, gathering->project, file, *gathering->allowed, finding);
}

static void pass_over(struct gathering *gathering, struct project_file *file,
                      enum severity severity, const char *message) {
    struct span reason = span_of(message);
    if (span_take_prefix(&reason, file->path))
        span_take_prefix(&reason, ": ");
    if (file->is_reported)
        report_unread(gathering, severity, file, reason.data);
}

/* The path from the config's root; the whole real path for something outside it. */
static const char *rooted_path(const struct project *project, const char *real) {
    struct span rest = span_of(real);
    if (!span_take_prefix(&rest, project->config->root))
        return real;
    return !rest.length || span_take_prefix(&rest, "/") ? rest.data : real;
}

/* A link into the project is linted under its target's name. */
static bool leads_inside(const struct project *project, const char *path) {
    const char *real = file_real_path(project->arena, path);
    return real && rooted_path(project, real) != real;
}

/* Whether the file exists but is out of reach, as opposed to deleted and still known to git. */
static bool is_out_of_reach(struct arena *scratch, const char *path) {
    struct directory entries;
    const char *folder = span_copy(scratch, path_folder(span_of(path)));
    if (!directory_read(scratch, *folder ? folder : ".", &entries, &(struct error){""}))
        return false;
    for (size_t i = 0; i < entries.count; i++)
        if (span_equals(path_base_name(span_of(path)), entries.items[i].name))
            return true;
    return false;
}

/* Lint skips submodules, so it does not miss one that is not checked out. */
static bool leads_into_submodule(struct arena *scratch, const struct project *project,
                                 const struct project_file *link) {
    enum { LARGEST_MODULE_LIST = 1024 * 1024 };
    const char *target = file_link_target(scratch, link->path);
    struct span modules, key, value;
    if (!target || !file_read(scratch, path_join(scratch, project->config->root, ".gitmodules"),
                              LARGEST_MODULE_LIST, &modules, &(struct error){""}))
        return false;
    struct span reached = path_follow(scratch, path_folder(span_of(link->rooted)), span_of(target));
    while (span_take_word(&modules, "\r\n", &value))
        if (span_take_word(&value, " \t=", &key) && span_equals(key, "path") &&
            (value = span_trim(value, " \t=\"/")).length && path_take_folder(&reached, value))
            return true;
    return false;
}

static void explain_failure(struct gathering *gathering, struct arena *scratch,
                            struct project_file *file, const char *message) {
    enum file_kind kind = file_kind(file->path), own = file_own_kind(file->path);
    if (file->is_named || kind == FILE_REGULAR ||
        (own == FILE_MISSING && is_out_of_reach(scratch, file->path)))
        pass_over(gathering, file, SEVERITY_ERROR, message);
    else if (own == FILE_LINK && kind == FILE_MISSING &&
             !leads_into_submodule(scratch, gathering->project, file))
        pass_over(
            gathering, file, SEVERITY_ERROR,
            "is a link that leads to nothing readable; mend it, or exclude it in " CONFIG_NAME);
    else if (own == FILE_LINK && kind == FILE_DIRECTORY &&
             !leads_inside(gathering->project, file->path))
        pass_over(gathering, file, SEVERITY_NOTE,
                  "is a link to a folder outside the project, so it is not followed");
}

/* Without an extension, the first line decides. One that was named is at least scanned as text. */
static bool read_text(struct gathering *gathering, struct arena *scratch, struct project_file *file,
                      const struct file *opened, struct source_text *source) {
    struct error error;
    size_t size = opened->size < FIRST_LINE_SIZE ? (size_t)opened->size : FIRST_LINE_SIZE;
    if (file->format <= BUILD_FORMAT_UNKNOWN &&
        file_read_at(opened, 0, gathering->bytes, size, &error)) {
        bool is_text = source_decode(scratch, (struct span){gathering->bytes, size}, source);
        file->format = is_text ? format_of_text(source->text) : BUILD_FORMAT_NONE;
        file->format =
            file->format == BUILD_FORMAT_NONE && file->is_named ? BUILD_FORMAT_PLAIN : file->format;
    }
    if (file->format == BUILD_FORMAT_NONE)
        return false;
    if (opened->size > SOURCE_SIZE_LIMIT)
        pass_over(gathering, file, SEVERITY_WARNING, "is larger than 8 MiB, so it is not checked");
    else if (!file_read_at(opened, 0, gathering->bytes, (size_t)opened->size, &error))
        pass_over(gathering, file, SEVERITY_ERROR, error.message);
    else if (!source_decode(scratch, (struct span){gathering->bytes, (size_t)opened->size}, source))
        pass_over(gathering, file, SEVERITY_ERROR,
                  "is not text, so it is not checked; mend it, or exclude it in " CONFIG_NAME);
    else
        return true;
    return false;
}

/* The text lasts until the next file is read. */
static bool read_file(struct gathering *gathering, struct arena *scratch, struct project_file *file,
                      struct source_text *source) {
    struct file opened;
    struct error error;
    file->is_passed_over = true;
    if (!file_open(file->path, &opened, &error)) {
        explain_failure(gathering, scratch, file, error.message);
        return false;
    }
    file->is_passed_over = !read_text(gathering, scratch, file, &opened, source);
    file_close(&opened);
    return !file->is_passed_over;
}

static void keep_text(struct arena *arena, struct project_file *file, struct source_text source) {
    source.text.data = span_copy(arena, source.text);
    source.byte_order_mark.data = span_copy(arena, source.byte_order_mark);
    file->source = source;
    file->has_text = true;
}

static bool load(void *context, struct project_file *file) {
    struct gathering *gathering = context;
    struct arena scratch = {0};
    struct source_text source;
    if (read_file(gathering, &scratch, file, &source))
        keep_text(gathering->project->arena, file, source);
    arena_free(&scratch);
    return file->has_text;
}

static void take_file(struct gathering *gathering, struct project_file *file) {
    struct project *project = gathering->project;
    struct arena scratch = {0};
    struct source_text source;
    if (read_file(gathering, &scratch, file, &source)) {
        gathering->report->files += file->is_reported;
        if (project_inspect(project, file, source.text))
            keep_text(project->arena, file, source);
        file->is_link = file->has_text && !file->is_named && file_own_kind(file->path) == FILE_LINK;
        if (file->is_link && leads_inside(project, file->path))
            file->is_reported = file->holds_list = file->may_call = false;
    }
    arena_free(&scratch);
}

static struct project_file *add_file(struct project *project, const char *path, const char *rooted,
                                     enum build_format format) {
    if (config_excludes(project->config, span_of(rooted)) || project_find(project, span_of(rooted)))
        return NULL;
    return project_add(project, path, rooted, format);
}

static void take_folder(struct gathering *gathering, const char *folder, const char *rooted,
                        size_t limit, bool is_reported) {
    struct project *project = gathering->project;
    struct arena *arena = project->arena;
    struct walk walk = walk_folder(arena, folder, limit);
    struct table said = {0};
    for (size_t i = 0; i < walk.troubles.count && is_reported; i++) {
        const char *below = walk.troubles.items[i], *inside = path_join(arena, rooted, below);
        if (!config_excludes(project->config, span_of(inside)))
            report_unread(gathering, SEVERITY_ERROR,
                          &(struct project_file){*below ? path_join(arena, folder, below) : folder,
                                                 .rooted = inside},
                          "cannot be read, so what is in it is not checked");
    }
    for (size_t i = 0; i < walk.paths.count; i++) {
        const char *below = walk.paths.items[i];
        enum build_format format = format_of_path(span_of(below));
        const char *inside = format == BUILD_FORMAT_NONE ? NULL : path_join(arena, rooted, below);
        if (!inside || config_excludes(project->config, span_of(inside)))
            continue;
        bool is_declared = config_lists_path(project->config, span_of(inside));
        struct span skipped = is_declared ? span_of("") : path_skipped_folder(span_of(below));
        if (skipped.length && is_reported && table_mark(arena, &said, 0, skipped))
            *PUSH(arena, &gathering->report->skipped) =
                path_join(arena, folder, span_copy(arena, skipped));
        struct project_file *file =
            skipped.length ? NULL
                           : add_file(project, path_join(arena, folder, below), inside, format);
        if (!file)
            continue;
        file->doubts = is_declared ? 0 : path_doubts(span_of(below), format);
        file->is_reported = is_reported;
        take_file(gathering, file);
    }
}

static void take_named(struct gathering *gathering, const char *path, const char *rooted) {
    if (path_is_prose(span_of(path))) {
        report_unread(gathering, SEVERITY_NOTE, &(struct project_file){path, .rooted = rooted},
                      "is no CI or build file, so it is not checked");
        return;
    }
    struct project_file *file =
        add_file(gathering->project, path, rooted, format_of_path(span_of(path)));
    if (!file)
        return;
    file->is_reported = file->is_named = true;
    file->doubts = path_doubts(span_of(rooted), file->format) & DOUBT_JETSON;
    take_file(gathering, file);
}

/* The top of the project as the user would name it. */
static const char *top_from_here(const struct project *project) {
    const char *here = file_real_path(project->arena, "."),
               *below = here ? rooted_path(project, here) : NULL;
    struct buffer path = {.arena = project->arena};
    if (below == here)
        return project->config->root;
    for (struct span rest = span_of(below), part; span_take_word(&rest, "/", &part);)
        buffer_join(&path, "/", "..");
    return path.length ? buffer_text(&path) : ".";
}

bool gather(struct gathering *gathering, const struct strings *operands, struct error *error) {
    struct project *project = gathering->project;
    struct arena *arena = project->arena;
    bool has_everything = false;
    gathering->bytes = arena_allocate(arena, SOURCE_SIZE_LIMIT, 1);
    project->load = load;
    project->context = gathering;
    for (size_t i = 0; i < operands->count; i++) {
        const char *operand = operands->items[i], *real = file_real_path(arena, operand);
        if (!real)
            return FAIL(error, "%s: no such file or directory", operand);
        const char *rooted = rooted_path(project, real);
        has_everything |= !*rooted;
        project->reports_exports |=
            project->config->declaration && span_equals(span_of(rooted), project->config->name);
        if (file_kind(operand) == FILE_DIRECTORY)
            take_folder(gathering, operand, rooted, SIZE_MAX, true);
        else
            take_named(gathering, operand, rooted);
    }
    if (!has_everything && (project->may_matter || project->has_caller || project->reports_exports))
        take_folder(gathering, top_from_here(project), "", FOLDERS_AROUND, false);
    return true;
}

/* A project through lint and --fix. The first byte chooses the format of the first file. A form
 * feed starts the next file, and the files have names by which they can run each other. */
#include "fuzz.h"
#include "lint/fix/fix.h"
#include "lint/report.h"

#include <stdlib.h>

static void add_file(struct project *project, const char *name, enum build_format format,
                     struct span bytes) {
    struct source_text source;
    if (!source_decode(project->arena, bytes, &source))
        return;
    if (!span_same(source_encode(project->arena, &source, source.text), bytes))
        abort(); /* --fix would change a byte that it was not asked to */
    struct project_file *file = project_add(project, name, name, format);
    file->source = source;
    file->has_text = file->is_reported = true;
    project_inspect(project, file, source.text);
    project->may_matter = file->holds_list = true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {
        "first",          "Dockerfile",        "b.sh",
        "CMakeLists.txt", "Makefile",          "setup.py",
        "a/action.yml",   "CMakePresets.json", "conda_build_config.yaml"};
    if (size == 0)
        return 0;
    struct arena arena = {0};
    struct config config = {0};
    struct criteria criteria = {0};
    struct project project = {.arena = &arena, .config = &config};
    struct span rest = {(const char *)data + 1, size - 1};
    enum build_format first =
        BUILD_FORMAT_PLAIN + data[0] % (BUILD_FORMAT_COUNT - BUILD_FORMAT_PLAIN);
    for (size_t i = 0; i < COUNT_OF(names) && rest.length; i++) {
        struct span bytes = span_slice(rest, 0, span_find(rest, "\f"));
        rest = span_slice(rest, bytes.length + 1, SIZE_MAX);
        add_file(&project, names[i], i ? format_of_path(span_of(names[i])) : first, bytes);
    }
    struct analysis analysis;
    struct lint_report report = {0};
    analyse(&arena, &project, &criteria, &analysis);
    size_t findings = analysis.found.findings.count;
    if (fix_project(&arena, &project, &criteria, &analysis).count &&
        analysis.found.findings.count >= findings)
        abort();
    lint_report_analysis(&arena, &report, &analysis);
    arena_free(&arena);
    return 0;
}

#include "probe/clang.h"

#include "base/file.h"
#include "base/system.h"

enum { CLANG_TIMEOUT = 30 }; /* seconds; clang is a large program to load from a cold disk */

/* -### prints the steps of a compile without running them. --print-supported-cpus would be
 * simpler, but it names targets that clang's CUDA driver refuses. */
static bool clang_plan(struct arena *arena, const char *path, const struct image_set *targets,
                       struct process_result *result, struct error *error) {
    static const char *const fixed[] = {"-###", "-c",         "-x",        "cuda",
                                        "-",    "-nocudainc", "-nocudalib"};
    struct strings words = {0};
    *PUSH(arena, &words) = path;
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        *PUSH(arena, &words) = fixed[i];
    for (size_t i = 0; i < targets->count; i++)
        *PUSH(arena, &words) =
            text_format(arena, "--cuda-gpu-arch=%s", image_name(targets->items[i]).text);
    *PUSH(arena, &words) = NULL;
    return process_run(arena, words.items, CLANG_TIMEOUT, result, error) &&
           (span_contains(result->errors, "clang version") ||
            FAIL(error, "%s is not clang: its -### names no clang version", path));
}

/* The target that follows the next `mark`. */
static bool take_target_after(struct span *text, const char *mark, struct image *target) {
    struct span word;
    return span_skip_past(text, mark) && span_take_word(text, WHITESPACE "\"'", &word) &&
           image_parse(word, target);
}

bool clang_ask(struct arena *arena, const char *name, struct toolkit *toolkit,
               struct error *error) {
    const char *path = program_find(arena, name);
    if (!path)
        return FAIL(error, "cannot run the compiler '%s': %s", name,
                    file_kind(name) == FILE_MISSING ? "not found" : "not an executable file");
    struct process_result plan;
    if (!clang_plan(arena, path, &(struct image_set){0}, &plan, error))
        return false;
    toolkit->is_clang = true;
    toolkit->clang_adds_ptx =
        span_contains(plan.errors, "kind=ptx") || span_contains(plan.errors, "profile=compute_");
    if (!take_target_after(&plan.errors, "\"-target-cpu\" \"", &toolkit->clang_default))
        return FAIL(error, "%s cannot compile CUDA", path);

    /* Some versions name only the first target that they refuse. */
    for (size_t before = 0; before != toolkit->targets.count && toolkit->targets.count;) {
        before = toolkit->targets.count;
        if (!clang_plan(arena, path, &toolkit->targets, &plan, error))
            return false;
        for (struct image refused; take_target_after(&plan.errors, "architecture: ", &refused);)
            image_set_remove(&toolkit->targets, refused);
    }
    return toolkit->targets.count || FAIL(error, "%s has none of the targets of CUDA %s", path,
                                          version_name(toolkit->version).text);
}

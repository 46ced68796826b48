#include "lint/fix/fix.h"

#include "lint/fix/fix_plan.h"

/* Each trial reads all the files again. */
enum { ROUND_LIMIT = 8, TRIAL_BYTE_LIMIT = 64 * 1024 * 1024 };

/* What lint finds in one version of the files. */
struct score {
    size_t by_rule[RULE_COUNT];
    size_t findings, notes, lists;
};

static struct score score_of(const struct collection *found) {
    struct score score = {{0}, found->findings.count, found->remarks.count, found->lists.count};
    for (size_t i = 0; i < found->findings.count; i++)
        score.by_rule[found->findings.items[i].finding.rule]++;
    return score;
}

static bool is_better(const struct score *after, const struct score *before, size_t edits) {
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        if (after->by_rule[rule] > before->by_rule[rule])
            return false;
    return after->findings + edits <= before->findings && after->notes <= before->notes &&
           after->lists >= before->lists;
}

struct fixer {
    struct arena *arena;
    const struct project *project;
    const struct criteria *criteria;
    struct score score;
    size_t tried; /* bytes */
    size_t applied;
    struct fixed_files fixed;
    struct table by_file;
};

static void remember(struct fixer *fixer, const struct edit *edit, struct span before) {
    struct fixed_file *fixed =
        table_item(fixer->arena, &fixer->by_file, edit->file->number, NO_NAME, sizeof *fixed);
    if (!fixed->file) {
        *fixed = (struct fixed_file){.file = edit->file, .before = before};
        *PUSH(fixer->arena, &fixer->fixed) = fixed;
    }
    *PUSH(fixer->arena, fixed) =
        (struct applied_fix){edit->line, edit->finding->rule, edit->finding->fix};
    fixer->applied++;
}

/* Keeps the edits if the files get better. */
static bool try_edits(struct fixer *fixer, const struct edit *edits, size_t count) {
    struct arena scratch = {0};
    struct span *before = arena_allocate(&scratch, count, sizeof *before);
    for (size_t i = 0; i < count;) {
        struct span *text = &edits[i].file->source.text;
        struct buffer changed = {.arena = &scratch};
        size_t done = 0;
        for (const struct project_file *file = edits[i].file; i < count && edits[i].file == file;
             done = edits[i++].end) {
            before[i] = *text;
            buffer_append(&changed, span_slice(*text, done, edits[i].start));
            buffer_add(&changed, edits[i].text);
        }
        buffer_append(&changed, span_slice(*text, done, SIZE_MAX));
        *text = (struct span){changed.data, changed.length};
    }
    struct analysis after;
    analyse(&scratch, fixer->project, fixer->criteria, &after);
    for (size_t i = 0; i < after.units.count; i++)
        fixer->tried += after.units.items[i]->text.length;
    struct score score = score_of(&after.found);
    bool is_kept = is_better(&score, &fixer->score, count);
    fixer->score = is_kept ? score : fixer->score;
    for (size_t i = 0; i < count; i++) {
        struct span *text = &edits[i].file->source.text;
        if (i == 0 || edits[i].file != edits[i - 1].file)
            *text =
                is_kept ? (struct span){span_copy(fixer->arena, *text), text->length} : before[i];
        if (is_kept)
            remember(fixer, &edits[i], before[i]);
    }
    arena_free(&scratch);
    return is_kept;
}

/* Halves the edits until they are accepted. The later ones go first, so that none moves another. */
static void apply_edits(struct fixer *fixer, const struct edit *edits, size_t count) {
    if (!count || fixer->tried > TRIAL_BYTE_LIMIT || try_edits(fixer, edits, count))
        return;
    size_t half = count / 2;
    while (half && edits[half].joins_previous)
        half--;
    for (size_t later = count - 1; !half && later > count / 2; later--)
        half = edits[later].joins_previous ? 0 : later;
    if (half) {
        apply_edits(fixer, edits + half, count - half);
        apply_edits(fixer, edits, half);
    } else if (count == 1 && !is_in_quotes(edits->file->source.text, edits->start) &&
               edits->text[0] != '"') {
        /* Where `90` became `80;90`, a shell needs quotes. */
        struct edit quoted = *edits;
        quoted.text = text_format(fixer->arena, "\"%s\"", edits->text);
        try_edits(fixer, &quoted, 1);
    }
}

static int compare_lines(const void *a, const void *b) {
    const struct applied_fix *left = a, *right = b;
    return (left->line > right->line) - (left->line < right->line);
}

struct fixed_files fix_project(struct arena *arena, const struct project *project,
                               const struct criteria *criteria, struct analysis *analysis) {
    struct fixer fixer = {arena, project, criteria, .score = score_of(&analysis->found)};
    for (size_t round = 0; round < ROUND_LIMIT; round++) {
        size_t before = fixer.applied;
        struct edits edits = plan_edits(arena, criteria, analysis);
        apply_edits(&fixer, edits.items, edits.count);
        if (fixer.applied == before)
            break;
        analyse(arena, project, criteria, analysis);
    }
    for (size_t i = 0; i < fixer.fixed.count; i++)
        SORT(fixer.fixed.items[i], compare_lines);
    return fixer.fixed;
}

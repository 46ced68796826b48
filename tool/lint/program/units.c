#include "lint/program/units.h"

#include "document/tree.h"
#include "lint/program/relevance.h"

/* An offset may lie a little past the end of its text. */
enum { MARGIN = 64, OFFSET_LIMIT = INT32_MAX };

static struct unit *place_unit(struct units *units, struct project_file *file) {
    struct unit *unit = table_find(&units->by_file, file->number, NO_NAME);
    if (unit)
        return unit;
    const struct source_text *last = units->count ? &units->items[units->count - 1]->source : NULL;
    size_t base = MARGIN + (last ? last->base + last->text.length : 0);
    if (base > OFFSET_LIMIT || !project_load(units->project, file))
        return NULL;
    unit = table_item(units->arena, &units->by_file, file->number, NO_NAME, sizeof *unit);
    *unit = (struct unit){.file = file, .source = file->source};
    unit->source.base = (uint32_t)base;
    bool has_room = units->arena->size < READING_MEMORY_LIMIT;
    unit->source.text.length = has_room ? unit->source.text.length : 0;
    unit->text = source_traced(units->arena, &unit->source);
    if (!has_room)
        note_add(units->arena, &unit->notes, SEVERITY_WARNING, unit->source.base,
                 "is not checked, since the files before it took all the memory that lint may use");
    *PUSH(units->arena, units) = unit;
    return unit;
}

static const struct node *tree_at(void *context, struct span path) {
    struct units *units = context;
    struct project_file *file = project_find(units->project, path);
    struct unit *unit = file ? place_unit(units, file) : NULL;
    if (!unit)
        return NULL;
    unit->is_called = true;
    if (!unit->tree)
        unit->tree = tree_parse(units->arena, unit->text, true, &(struct tree_problem){0});
    return node_count(unit->tree) ? unit->tree->items[0].value : NULL;
}

static void index_statements(struct units *units, struct unit *unit) {
    for (size_t i = unit->first; i < unit->end; i++) {
        const struct statement *statement = units->program.statements.items[i];
        if (statement->traits & TRAIT_ARGUMENT)
            table_mark(units->arena, &unit->arguments, 0, statement->name);
        struct span names = statement->part ? statement->part->names : span_of("");
        for (struct span name; span_take_word(&names, " \t", &name);) {
            struct block *jobs = table_item(units->arena, &unit->parts, 0, name, sizeof *jobs);
            *PUSH(units->arena, jobs) = statement;
        }
    }
}

static bool is_described(const struct units *units, const struct project_file *file) {
    return config_names_list_in(units->project->config, span_of(file->rooted), file->source.text);
}

/* The statements from before the limit become a job, so that their findings are kept. */
static void scan_as_text(struct builder *builder, const struct unit *unit) {
    struct block read = builder->top;
    build_leave(builder, (struct bookmark){0});
    builder->top = (struct block){0};
    build_scope(builder, STATEMENT_JOB)->body = read;
    build_end(builder);
    format_read(builder, BUILD_FORMAT_PLAIN, unit->text);
    note_add(builder->arena, &builder->notes, SEVERITY_WARNING, unit->source.base,
             "is nested too deeply or expands too far to follow, so it is scanned as text");
}

static void read_as(struct units *units, struct unit *unit, enum build_format format,
                    bool is_past_limit) {
    struct builder builder;
    builder_start(&builder, units->arena, &units->program);
    builder.surroundings = (struct surroundings){span_of(unit->file->rooted),
                                                 is_described(units, unit->file), tree_at, units};
    builder.notes = unit->notes;
    unit->first = units->program.statements.count;
    if (!is_past_limit)
        format_read(&builder, format, unit->text);
    if (is_past_limit || builder.incomplete || !has_room_to_parse(units->arena))
        scan_as_text(&builder, unit);
    unit->end = units->program.statements.count;
    unit->top = builder.top;
    unit->notes = builder.notes;
    unit->is_read = true;
    unit->read_names = (struct table){.ignores_case = true};
    unit->arguments = (struct table){0};
    unit->parts = (struct table){.ignores_case = format == BUILD_FORMAT_DOCKER};
    index_statements(units, unit);
    relevance_mark(units->arena, &units->program, unit->first, unit->end, &unit->top,
                   builder.surroundings.is_described, &unit->read_names);
}

void units_read_as_text(struct units *units, struct unit *unit) {
    read_as(units, unit, BUILD_FORMAT_PLAIN, true);
}

struct unit *units_read(struct units *units, struct project_file *file) {
    struct unit *unit = place_unit(units, file);
    if (!unit || unit->is_read)
        return unit;
    /* The settings may say which variable of such a file is a list. */
    bool is_plain = file->format == BUILD_FORMAT_NO_READER && is_described(units, file);
    read_as(units, unit, is_plain ? BUILD_FORMAT_PLAIN : file->format, false);
    return unit;
}

struct unit *units_at(const struct units *units, uint32_t offset) {
    size_t low = 0, high = units->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(units->items[middle]->source.base <= offset ? &low : &high) = middle;
    }
    return units->items[low];
}

const char *units_place(struct arena *arena, const struct units *units, uint32_t offset) {
    const struct unit *unit = units_at(units, offset);
    return text_format(arena, "%s:%zu", unit->file->path,
                       source_position(&unit->source, offset).line);
}

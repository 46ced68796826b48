#include "cli/output/full/annotations.h"

#include <stdio.h>

/* The runner undoes %25, %0D and %0A everywhere, and %3A and %2C in a property. */
static const char *escaped(struct arena *arena, const char *text, const char *special) {
    struct buffer safe = {.arena = arena};
    for (const char *c = text_printable(arena, span_of(text)); *c; c++) {
        if (is_one_of(*c, special))
            buffer_format(&safe, "%%%02X", (unsigned char)*c);
        else
            buffer_append(&safe, (struct span){c, 1});
    }
    return buffer_text(&safe);
}

void annotations_print(struct arena *arena, const struct findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        printf("::%s ",
               finding->severity == SEVERITY_NOTE ? "notice" : severity_name(finding->severity));
        if (finding->path)
            printf("file=%s,", escaped(arena, finding->path, "%:,"));
        if (finding->line)
            printf("line=%zu,col=%zu,", finding->line, finding->column);
        printf("title=%s::%s [%s]", rule_name(finding->rule), escaped(arena, finding->message, "%"),
               rule_name(finding->rule));
        if (finding->fix)
            printf("%%0Afix: %s", escaped(arena, finding->fix, "%"));
        if (finding->advice)
            printf("%%0A%s", escaped(arena, finding->advice, "%"));
        putchar('\n');
    }
}

/* A line is a command if it starts with `::`, or has the older form `##[name]` anywhere. */
const char *annotations_plain_line(struct arena *arena, const char *line) {
    struct buffer safe = {.arena = arena};
    struct span rest = span_of(line), start = span_trim(rest, " ");
    if (span_take_prefix(&start, "::"))
        buffer_add(&safe, "./");
    for (size_t at; (at = span_find(rest, "##[")) < rest.length;
         rest = span_slice(rest, at + 2, rest.length)) {
        buffer_append(&safe, span_slice(rest, 0, at + 2));
        buffer_add(&safe, " ");
    }
    buffer_append(&safe, rest);
    return buffer_text(&safe);
}

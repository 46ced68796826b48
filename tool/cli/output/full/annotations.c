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
        printf("title=%s::", rule_name(finding->rule));
        /* Past ten annotations of a kind, GitHub shows only the message, in the log. */
        if (finding->path)
            printf(finding->line ? "%s:%zu: " : "%s: ", escaped(arena, finding->path, "%"),
                   finding->line);
        printf("%s [%s]", escaped(arena, finding->message, "%"), rule_name(finding->rule));
        if (finding->fix)
            printf("%%0Afix: %s", escaped(arena, finding->fix, "%"));
        if (finding->advice)
            printf("%%0A%s", escaped(arena, finding->advice, "%"));
        putchar('\n');
    }
}

#include "base/process.h"

struct process_result process_result_of(int exit_code, const struct buffer texts[CHILD_STREAMS]) {
    return (struct process_result){exit_code,
                                   {buffer_text(&texts[0]), texts[0].length},
                                   {buffer_text(&texts[1]), texts[1].length}};
}

bool process_overran(const char *program, int seconds, uint64_t deadline, struct error *error) {
    if (system_milliseconds() < deadline)
        return FAIL(error, "%s was stopped, since it printed too much", program);
    return FAIL(error, "%s did not answer within %d s", program, seconds);
}

#include "base/process.h"

#include "base/windows/wide.h"

struct child {
    HANDLE job, process;
    HANDLE pipes[CHILD_STREAMS];
};

/* The C runtime's rule: backslashes are literal, except that they double before a quote. */
static void add_quoted(struct buffer *line, const char *argument) {
    size_t backslashes = 0;
    buffer_join(line, " ", "\"");
    for (const char *c = argument;; c++) {
        for (; backslashes && (*c == '"' || !*c); backslashes--)
            buffer_add(line, "\\");
        if (!*c)
            break;
        backslashes = *c == '\\' ? backslashes + 1 : 0;
        buffer_append(line, *c == '"' ? span_of("\\\"") : (struct span){c, 1});
    }
    buffer_add(line, "\"");
}

/* Windows closes a job when this process ends, however that comes about. */
static void job_set_flags(HANDLE job, DWORD flags) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = flags};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

/* The child starts in a job, so that a hung wrapper dies with its children. */
static bool spawn_child(struct arena *arena, const char *const *arguments, struct child *child,
                        struct error *error) {
    struct buffer line = {.arena = arena};
    for (const char *const *argument = arguments; *argument; argument++)
        add_quoted(&line, *argument);
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION started = {0};
    start.hStdInput =
        CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ, &inherited, OPEN_EXISTING, 0, NULL);
    bool ok = (CreatePipe(&child->pipes[0], &start.hStdOutput, &inherited, 65536) &&
               CreatePipe(&child->pipes[1], &start.hStdError, &inherited, 65536) &&
               CreateProcessW(NULL, wide_from_utf8(arena, buffer_text(&line)), NULL, NULL, TRUE,
                              CREATE_SUSPENDED, NULL, NULL, &start, &started)) ||
              fail_with_last_error(error, text_format(arena, "cannot run %s", arguments[0]));
    CloseHandle(start.hStdInput);
    CloseHandle(start.hStdOutput);
    CloseHandle(start.hStdError);
    if (!ok)
        return false;
    child->process = started.hProcess;
    child->job = CreateJobObjectW(NULL, NULL);
    job_set_flags(child->job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
    AssignProcessToJobObject(child->job, child->process);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    return true;
}

/* Whether there was anything to read. An anonymous pipe cannot be waited on. */
static bool read_waiting(HANDLE pipe, struct buffer *text) {
    char chunk[16384];
    DWORD length = 0;
    if (!PeekNamedPipe(pipe, NULL, 0, NULL, &length, NULL) || length == 0 ||
        !ReadFile(pipe, chunk, sizeof chunk, &length, NULL))
        return false;
    buffer_append(text, (struct span){chunk, length});
    return true;
}

/* Reads both pipes until the child has ended. False at the deadline or the size limit. */
static bool drain_pipes(const struct child *child, struct buffer *texts, uint64_t deadline) {
    for (bool ended = false; system_milliseconds() < deadline &&
                             texts[0].length + texts[1].length <= PROCESS_OUTPUT_LIMIT;) {
        bool output = read_waiting(child->pipes[0], &texts[0]);
        if (read_waiting(child->pipes[1], &texts[1]) || output)
            continue;
        if (ended)
            return true;
        ended = WaitForSingleObject(child->process, 1) == WAIT_OBJECT_0;
    }
    return false;
}

bool process_run(struct arena *arena, const char *const *arguments, int seconds,
                 struct process_result *result, struct error *error) {
    struct child child = {0};
    struct buffer texts[CHILD_STREAMS] = {{.arena = arena}, {.arena = arena}};
    uint64_t deadline = system_milliseconds() + (uint64_t)seconds * 1000;
    bool started = spawn_child(arena, arguments, &child, error);
    bool finished = started && drain_pipes(&child, texts, deadline);
    DWORD code = 0;
    if (finished) {
        GetExitCodeProcess(child.process, &code);
        job_set_flags(child.job, 0); /* a wrapper such as sccache leaves a server running */
    } else if (started && !TerminateJobObject(child.job, 1)) {
        TerminateProcess(child.process, 1);
    }
    HANDLE handles[] = {child.job, child.process, child.pipes[0], child.pipes[1]};
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        if (handles[i])
            CloseHandle(handles[i]);
    if (!finished)
        return started && process_overran(arguments[0], seconds, deadline, error);
    if (code >= 0xC0000000) /* an exception's status */
        return FAIL(error, "%s crashed (status 0x%lX)", arguments[0], code);
    *result = process_result_of((int)code, texts);
    return true;
}

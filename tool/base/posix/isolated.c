#include "base/isolated.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* A message is a text with its NUL, and the two sides take turns. "" stands for no answer. */
static bool isolated_send(int socket, const char *text) {
    size_t size = strlen(text) + 1;
    return send(socket, text, size, MSG_NOSIGNAL) == (ssize_t)size;
}

/* NULL if the other side has ended. */
static const char *isolated_receive(struct arena *arena, int socket) {
    struct buffer text = {.arena = arena};
    char chunk[16384];
    for (ssize_t length; (length = read(socket, chunk, sizeof chunk)) > 0;) {
        buffer_append(&text, (struct span){chunk, (size_t)length});
        if (!chunk[length - 1])
            return buffer_text(&text);
    }
    return NULL;
}

static _Noreturn void isolated_serve(isolated_function function, void *context, int socket) {
    struct itimerval limit = {.it_value.tv_usec = ISOLATED_CALL_MILLISECONDS * 1000L}, off = {0};
    struct arena arena = {0};
    signal(SIGPROF, SIG_DFL); /* which ends the process */
    for (const char *text; (text = isolated_receive(&arena, socket)); arena_free(&arena)) {
        setitimer(ITIMER_PROF, &limit, NULL);
        char *answer = function(context, text);
        setitimer(ITIMER_PROF, &off, NULL);
        isolated_send(socket, answer && strlen(answer) < ISOLATED_TEXT_LIMIT ? answer : "");
        free(answer);
    }
    _exit(0);
}

/* When the server is stopped in a call, sends "no answer" in its place and starts another. */
static _Noreturn void isolated_supervise(isolated_function function, void *context, int socket) {
    for (int stops = 0, status; stops < ISOLATED_STOP_LIMIT; stops++) {
        pid_t server = fork();
        if (server == 0)
            isolated_serve(function, context, socket);
        if (server < 0 || waitpid(server, &status, 0) < 0 || status == 0 ||
            !isolated_send(socket, ""))
            break;
    }
    _exit(0);
}

bool isolated_start(isolated_function function, void *context, struct isolated *isolated) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
        return false;
    pid_t supervisor = fork();
    if (supervisor == 0) {
        close(ends[0]);
        isolated_supervise(function, context, ends[1]);
    }
    close(ends[1]);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    isolated->socket = ends[0];
    if (supervisor < 0)
        close(ends[0]);
    return supervisor > 0;
}

const char *isolated_call(struct arena *arena, struct isolated isolated, const char *text) {
    const char *answer = strlen(text) < ISOLATED_TEXT_LIMIT && isolated_send(isolated.socket, text)
                             ? isolated_receive(arena, isolated.socket)
                             : NULL;
    return answer && *answer ? answer : NULL;
}

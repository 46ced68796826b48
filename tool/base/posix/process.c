#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* A child runs in a process group of its own, so that a hung wrapper script can be stopped with its
 * children. Ctrl-C does not reach that group. So its leader waits on a pipe that closes when this
 * process ends, even by SIGKILL, and then stops the group. */
struct group_leader {
    pid_t id;
    int lifeline;
};

static int group_leader_start(struct group_leader *leader) {
    int ends[2];
    if (pipe(ends))
        return errno;
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *leader = (struct group_leader){fork(), ends[1]};
    int code = leader->id < 0 ? errno : 0;
    if (leader->id == 0) {
        close(ends[1]);
        while (read(ends[0], &code, 1) < 0 && errno == EINTR)
            continue;
        kill(-getpid(), SIGKILL);
        _exit(0);
    }
    close(ends[0]);
    return code || !setpgid(leader->id, leader->id) ? code : errno;
}

/* Leaves the rest of the group alone: a wrapper such as sccache starts a server there. */
static void group_leader_stop(struct group_leader leader) {
    if (leader.id > 0) {
        kill(leader.id, SIGKILL);
        waitpid(leader.id, NULL, 0);
    }
    close(leader.lifeline);
}

static int spawn_child(const char *const *arguments, int pipes[CHILD_STREAMS][2], pid_t group,
                       pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, pipes[0][1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, pipes[1][1], STDERR_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, group);
    int code =
        posix_spawn(child, arguments[0], &actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

/* Reads both pipes to their end. False at the deadline or the size limit. */
static bool drain_pipes(int pipes[CHILD_STREAMS][2], struct buffer *texts, uint64_t deadline) {
    struct pollfd waiting[CHILD_STREAMS] = {{pipes[0][0], POLLIN, 0}, {pipes[1][0], POLLIN, 0}};
    while (waiting[0].fd >= 0 || waiting[1].fd >= 0) {
        uint64_t now = system_milliseconds();
        if (now >= deadline || texts[0].length + texts[1].length > PROCESS_OUTPUT_LIMIT)
            return false;
        if (poll(waiting, CHILD_STREAMS, (int)(deadline - now)) <= 0)
            continue;
        for (size_t i = 0; i < CHILD_STREAMS; i++) {
            if (!waiting[i].revents)
                continue;
            char chunk[65536];
            ssize_t length = read(waiting[i].fd, chunk, sizeof chunk);
            if (length > 0)
                buffer_append(&texts[i], (struct span){chunk, (size_t)length});
            else if (length == 0 || errno != EINTR)
                waiting[i].fd = -1;
        }
    }
    return true;
}

static bool await_child(pid_t child, uint64_t deadline, int *status) {
    while (waitpid(child, status, WNOHANG) == 0) {
        if (system_milliseconds() >= deadline)
            return false;
        poll(NULL, 0, 1);
    }
    return true;
}

bool process_run(struct arena *arena, const char *const *arguments, int seconds,
                 struct process_result *result, struct error *error) {
    int pipes[CHILD_STREAMS][2] = {{-1, -1}, {-1, -1}};
    struct group_leader leader = {.lifeline = -1};
    int code = group_leader_start(&leader);
    if (!code && (pipe(pipes[0]) || pipe(pipes[1])))
        code = errno;
    for (size_t i = 0; i < CHILD_STREAMS; i++) {
        fcntl(pipes[i][0], F_SETFD, FD_CLOEXEC);
        fcntl(pipes[i][1], F_SETFD, FD_CLOEXEC);
    }
    pid_t child = 0;
    if (!code)
        code = spawn_child(arguments, pipes, leader.id, &child);
    close(pipes[0][1]);
    close(pipes[1][1]);

    struct buffer texts[CHILD_STREAMS] = {{.arena = arena}, {.arena = arena}};
    uint64_t deadline = system_milliseconds() + (uint64_t)seconds * 1000;
    int status = 0;
    bool finished =
        !code && drain_pipes(pipes, texts, deadline) && await_child(child, deadline, &status);
    close(pipes[0][0]);
    close(pipes[1][0]);
    if (!code && !finished) {
        kill(-leader.id, SIGKILL);
        kill(child, SIGKILL); /* which may have left the group */
        waitpid(child, &status, 0);
    }
    group_leader_stop(leader);
    if (code)
        return FAIL(error, "cannot run %s: %s", arguments[0], strerror(code));
    if (!finished)
        return process_overran(arguments[0], seconds, deadline, error);
    if (WIFSIGNALED(status))
        return FAIL(error, "%s crashed (%s)", arguments[0], strsignal(WTERMSIG(status)));
    *result = process_result_of(WEXITSTATUS(status), texts);
    return true;
}

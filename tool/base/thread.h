/* Threads. The minimal build has only the calling one, since libpthread is not always in libc. */
#ifndef ARCHPOLICY_BASE_THREAD_H
#define ARCHPOLICY_BASE_THREAD_H

#include "base/arena.h"

enum { THREAD_LIMIT = 256 };

/* How many can run at once on the processors that this process may use; at least 1. */
size_t threads_available(void);

typedef void (*thread_body)(void *context, size_t thread);
/* Runs `body` on `count` threads, the caller's being number 0, and waits for them all. If the
 * system gives fewer, it runs on fewer. */
void threads_run(size_t count, thread_body body, void *context);

struct thread_lock;
struct thread_lock *thread_lock_new(struct arena *arena);
void thread_lock_take(struct thread_lock *lock);
void thread_lock_release(struct thread_lock *lock);
void thread_lock_close(struct thread_lock *lock);

#endif

/* A stand-in for nvcc.exe. $SCRIPTED_NVCC makes it hang, crash or fail. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments) {
    const char *behaviour = getenv("SCRIPTED_NVCC");
    for (volatile int waiting = behaviour && !strcmp(behaviour, "hang"); waiting;)
        continue;
    if (behaviour && !strcmp(behaviour, "crash"))
        return (int)0xC0000005; /* how an access violation ends, without Wine's debugger */
    if (behaviour || count != 2 || getenv("NVCC_APPEND_FLAGS")) {
        fputs("no\n", stderr);
        return 3;
    }
    if (!strcmp(arguments[1], "--version"))
        return puts("Cuda compilation tools, release 12.4, V12.4.131") < 0;
    for (int line = 0; line < 5000; line++)
        puts("More help than a pipe holds.");
    return puts("--gpu-architecture\n  Allowed values: 'sm_90',\n  'sm_90a'.\n\n--gpu-code") < 0;
}

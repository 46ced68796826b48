/* What the driver's error codes mean for a file under test. */
#ifndef ARCHPOLICY_VERIFY_DRIVER_ERRORS_H
#define ARCHPOLICY_VERIFY_DRIVER_ERRORS_H

#include "model/verdict/artifact.h"
#include "probe/driver.h"

/* "is out of memory", for an error that is the machine's and no file's; else NULL. */
const char *driver_error_of_machine(int code);
/* Whether the driver cannot compile PTX at all. Cubins still load then. */
bool driver_error_is_lack_of_jit(int code);
/* Whether it is a kernel's crash, after which every later call in the process fails too. */
bool driver_error_is_sticky(int code);
/* ": why, and what to do", to follow a failed load of a fatbin with this shape; or "". */
const char *driver_error_explained(struct arena *arena, const struct driver *driver,
                                   const struct shape *shape, int code);

#endif

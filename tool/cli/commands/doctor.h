#ifndef ARCHPOLICY_CLI_COMMANDS_DOCTOR_H
#define ARCHPOLICY_CLI_COMMANDS_DOCTOR_H

#include "cli/options/command.h"

extern const struct command command_doctor;

#endif

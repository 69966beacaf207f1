/* --help, from the commands' own tables. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

void help_print_command(const command *chosen);
void help_print_overview(const command *const *commands, size_t count);

#endif

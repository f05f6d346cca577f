/* --help and --version. */
#ifndef LCZ_CLI_HELP_H
#define LCZ_CLI_HELP_H

void print_help(void);
void print_version(void);

#endif

/* The file of --base. Other files depend on it, so nothing may remove or replace it. */
#ifndef LCZ_CLI_BASE_H
#define LCZ_CLI_BASE_H

#include "cli/settings.h"
#include "os/status.h"

/* Opens the base, if one was chosen, and gives it to the context. False has said why. */
bool base_open(const settings *chosen);
void base_close(void);

/* Gives the context the base again, or takes it away. */
bool base_use(const settings *chosen, bool used);

bool is_base(const lcz_os_status *file);

/* True too without a base. */
bool base_is_unchanged(void);

#endif

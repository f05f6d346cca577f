/* Turns the operands into open inputs. */
#ifndef LCZ_CLI_INPUTS_H
#define LCZ_CLI_INPUTS_H

#include "cli/settings.h"
#include "cli/source.h"

/* What a mode does with its inputs. */
typedef struct {
    bool (*run)(const settings *chosen, const source *in);
    void (*finish)(const settings *chosen); /* may be NULL */
    bool reads_compressed;
} operation;

/* Takes the one path as it is, following a symbolic link. */
bool run_on_input(const settings *chosen, const operation *action, const char *path);

/* Runs `action` on every input, also after one has failed. Returns true if none did. */
bool for_each_input(const settings *chosen, const operation *action);

#endif

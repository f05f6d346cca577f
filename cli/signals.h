/* Removes a half-written file when a signal ends the program. */
#ifndef LCZ_CLI_SIGNALS_H
#define LCZ_CLI_SIGNALS_H

void signals_install(void);

/* Names the file to remove, within the open folder `folder`; a NULL name means none. */
void remove_on_signal(int folder, const char *name);

#endif

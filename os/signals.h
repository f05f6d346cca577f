/* What ends a tool from outside. */
#ifndef LCZ_OS_SIGNALS_H
#define LCZ_OS_SIGNALS_H

/* From here on, an interruption leaves nothing of a draft behind. */
void lcz_os_handle_signals(void);

#endif

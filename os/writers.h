/* What the system tells of others who may write to an open regular file. */
#ifndef LCZ_OS_WRITERS_H
#define LCZ_OS_WRITERS_H

#include <stdbool.h>

/* False also where it does not tell. */
bool lcz_os_has_no_writer(int fd);

/* Whether the file's times may miss a write, however long ago they last moved. */
bool lcz_os_times_can_lag(int fd);

/* Waits until no other process holds this lock on the file, which is open for writing, and holds it
 * until the close. Some file systems have no locks. Not on Windows. */
void lcz_os_take_turn(int fd);

#endif

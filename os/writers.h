/* What the system tells of others who may write to an open regular file. */
#ifndef LCZ_OS_WRITERS_H
#define LCZ_OS_WRITERS_H

#include <stdbool.h>

/* Both are false also where it does not tell. */
bool lcz_os_has_no_writer(int fd);
bool lcz_os_is_in_memory(int fd);

/* Waits until no other process holds this lock on the file, which is open for writing, and holds it
 * until the close. Some file systems have no locks. Not on Windows. */
void lcz_os_take_turn(int fd);

#endif

/* Reads a regular file as a member's data, without reading its holes. */
#ifndef LCZ_CLI_ARCHIVE_FILE_READING_H
#define LCZ_CLI_ARCHIVE_FILE_READING_H

#include "cli/archive/member.h"
#include "cli/source.h"

/* Gives `entry` the file's map of holes, if it has any. Both say why on false. */
bool map_holes(const source *in, struct archive_entry *entry);

/* Copies the entry's size, by that map. */
bool copy_file_data(const source *in, struct archive_entry *entry, const data_sink *sink);

#endif

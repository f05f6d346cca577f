/* Runs the ordinary parser beside recovery until it finds a fault. So recovery calls an input
 * damaged exactly when decompression would, and in the same words. */
#ifndef LCZ_STREAM_RECOVER_AUDIT_H
#define LCZ_STREAM_RECOVER_AUDIT_H

#include "stream/parser.h"
#include "stream/recover/window.h"

typedef struct {
    lcz_parser parser; /* its error is the fault */
    uint64_t offset;   /* all before it has been parsed */
} lcz_audit;

/* Parses what starts before `end`, which must all be in the window; UINT64_MAX goes to the end of
 * the input. Fails, with the window's error, on what is no damage: no memory, or a newer format. */
bool lcz_audit_until(lcz_audit *audit, const lcz_window *window, uint64_t end);

#endif

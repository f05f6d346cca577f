/* Runs the ordinary parser over recovery's window. */
#include "stream/recover/audit.h"

#include "os/descriptor.h"

bool lcz_audit_until(lcz_audit *audit, const lcz_window *window, uint64_t end) {
    lcz_parser *parser = &audit->parser;
    const lcz_error *fault = parser->error;
    if (fault->status)
        return true;
    lcz_input view = lcz_input_from_memory(lcz_window_at(window, audit->offset),
                                           (size_t)(lcz_window_end(window) - audit->offset));
    view.offset = audit->offset;
    parser->input = &view;
    parser->size = 0;
    while (audit->offset < end && !fault->status &&
           lcz_parser_next(parser, LCZ_WAIT_FOREVER) != LCZ_FOUND_END)
        audit->offset += parser->size;
    parser->input = NULL;
    return (fault->status != LCZ_ERROR_MEMORY && fault->status != LCZ_ERROR_UNSUPPORTED) ||
           lcz_fail_with(window->error, fault);
}

/* lcz, unlcz and lczcat: one program, whose name sets its defaults. */
#include "cli/archive/modes.h"
#include "cli/base.h"
#include "cli/benchmark.h"
#include "cli/convert.h"
#include "cli/failures.h"
#include "cli/help.h"
#include "cli/inputs.h"
#include "cli/list.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "cli/paths.h"
#include "os/console.h"
#include "os/paths.h"
#include "os/signals.h"

#include <stdlib.h>
#include <string.h>

enum { EXIT_OK = 0, EXIT_ERROR = 1, EXIT_USAGE = 2 };

static const operation operations[] = {
    [MODE_COMPRESS] = {.run = convert_file},
    [MODE_DECOMPRESS] = {.run = convert_file, .reads_compressed = true},
    [MODE_TEST] = {.run = test_file, .reads_compressed = true},
    [MODE_LIST] = {.run = list_file, .finish = list_finish, .reads_compressed = true},
    [MODE_BENCHMARK] = {.run = benchmark_file},
};

/* Parsing reorders its words, so it gets a copy of them in `scratch`. */
static int run(settings *chosen, const char *program, int argc, char **argv, char **scratch) {
    bool ok = true;
    memcpy(scratch, argv, (size_t)argc * sizeof *argv);
    switch (parse_options(chosen, program, argc, scratch)) {
    case PARSED_WRONG:
        say(SAY_ERROR, NULL, "try '%s --help'", program);
        return EXIT_USAGE;
    case PARSED_HELP:
        print_help();
        break;
    case PARSED_VERSION:
        print_version();
        break;
    case PARSED_RUN:
        lcz_os_handle_signals();
        ok = base_open(chosen) &&
             (is_archive_mode(chosen->mode) ? run_archive_mode(chosen, argv)
                                            : for_each_input(chosen, &operations[chosen->mode]));
        break;
    }
    return check_write(finish_printed_text(), "(stdout)") && ok ? EXIT_OK : EXIT_ERROR;
}

int main(int argc, char **argv) {
    if (argc < 1 || !lcz_os_prepare_standard_descriptors())
        return EXIT_ERROR;
    const char *program = lcz_os_base_name(argv[0]);
    messages_set_program(program);

    settings chosen = {0};
    char **scratch = calloc(OPTION_LISTS * ((size_t)argc + 1), sizeof *argv);
    lcz_status status = scratch ? lcz_context_create(&chosen.context) : LCZ_ERROR_MEMORY;
    if (status != LCZ_OK)
        say(SAY_ERROR, NULL, "%s", lcz_strerror(status));
    int exit_status = status ? EXIT_ERROR : run(&chosen, program, argc, argv, scratch);
    free(scratch);
    lcz_context_destroy(chosen.context);
    base_close();
    return exit_status;
}

/* Opens the input of an archive mode, and runs it. */
#include "cli/archive/modes.h"

#include "cli/archive/create.h"
#include "cli/archive/extract.h"
#include "cli/archive/import.h"
#include "cli/archive/listing.h"
#include "cli/inputs.h"

static const operation operations[] = {
    [MODE_FROM_ARCHIVE] = {.run = import_archive, .reads_compressed = true},
    [MODE_MEMBERS] = {.run = list_members, .reads_compressed = true},
    [MODE_EXTRACT] = {.run = extract_members, .reads_compressed = true},
};

bool run_archive_mode(const settings *chosen, char **arguments) {
    (void)arguments;
    if (chosen->mode == MODE_TAR)
        return create_archive(chosen);
    return run_on_input(chosen, &operations[chosen->mode], chosen->files[0]);
}

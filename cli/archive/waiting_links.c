/* libarchive gives a file's first name as a regular file, and each later one as a link to it. */
#include "cli/archive/waiting_links.h"

#include "cli/messages.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* A list whose head, the first name, stands in the tree. */
struct link_group {
    const char *name;
    struct archive_entry *entry;
    link_group *next;
};

static int by_name(const void *a, const void *b) {
    return strcmp(((const link_group *)a)->name, ((const link_group *)b)->name);
}

static link_group *find(const waiting_links *waiting, const char *name) {
    link_group **found = tfind(&(link_group){.name = name}, &waiting->tree, by_name);
    return found ? *found : NULL;
}

bool links_hold(waiting_links *waiting, struct archive_entry *entry, bool *held) {
    const char *link = archive_entry_hardlink(entry);
    link_group *first = find(waiting, link ? link : archive_entry_pathname(entry));
    *held = archive_entry_filetype(entry) == AE_IFREG && archive_entry_nlink(entry) > 1 &&
            archive_entry_size(entry) == 0 && (link != NULL) == (first != NULL);
    if (!*held)
        return true;
    link_group *node = calloc(1, sizeof *node);
    if (node && (node->entry = archive_entry_clone(entry))) {
        node->name = archive_entry_pathname(node->entry);
        if (first) {
            node->next = first->next;
            first->next = node;
        }
        if (first || tsearch(node, &waiting->tree, by_name))
            return true;
    }
    links_add_group(node, NULL, NULL);
    return fail(NULL, "out of memory");
}

link_group *links_take(waiting_links *waiting, struct archive_entry *entry) {
    const char *link = archive_entry_hardlink(entry);
    link_group *group = link ? find(waiting, link) : NULL;
    if (group)
        tdelete(group, &waiting->tree, by_name);
    return group;
}

/* With no `data_name` the file is empty, and its entries stay as they came. */
bool links_add_group(link_group *group, packer *pack, const char *data_name) {
    bool ok = pack != NULL;
    for (link_group *next = NULL; group; group = next) {
        next = group->next;
        if (data_name)
            archive_entry_copy_hardlink(group->entry, data_name);
        ok = ok && packer_add(pack, group->entry);
        archive_entry_free(group->entry);
        free(group);
    }
    return ok;
}

bool links_add_rest(waiting_links *waiting, packer *pack) {
    while (waiting->tree) {
        link_group *group = *(link_group **)waiting->tree;
        tdelete(group, &waiting->tree, by_name);
        if (!links_add_group(group, pack, NULL))
            pack = NULL;
    }
    return pack != NULL;
}

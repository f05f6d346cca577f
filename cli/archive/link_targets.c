/* The first hard link that lacks its target pays for one more walk, which notes where each name
 * stands. Names are kept as their hashes. */
#include "cli/archive/names.h"
#include "cli/archive/walker.h"
#include "cli/key_set.h"
#include "cli/messages.h"
#include "cli/room.h"

struct member_place {
    set_key name;
    uint64_t offset;
};

static int in_order(const void *left, const void *right) {
    const member_place *a = left, *b = right;
    int order = memcmp(&a->name, &b->name, sizeof a->name);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

static bool place_of(const char *name, uint64_t offset, member_place *place) {
    char *plain = plain_name(name);
    if (!plain)
        return fail(NULL, "out of memory");
    *place = (member_place){key_of_bytes(plain, strlen(plain)), offset};
    free(plain);
    return true;
}

static bool note_place(void *user, const tar_member *member) {
    tar_visitor *visitor = user;
    tar_input *input = member->input;
    visitor->stop = !((make_room(&input->places, &input->place_capacity, input->place_count + 1,
                                 sizeof *input->places) ||
                       fail(NULL, "out of memory")) &&
                      place_of(member->name, member->offset, &input->places[input->place_count++]));
    return !visitor->stop;
}

/* With only some of the places, a link could get an earlier member of its target's name. */
static bool find_places(tar_input *input) {
    tar_visitor visitor = {note_place, &visitor, NEEDS_NAMES, false};
    (void)walk_table(&(walk){input, NULL, &visitor, 0});
    if (visitor.stop)
        input->place_count = 0;
    if (input->place_count > 0)
        qsort(input->places, input->place_count, sizeof *input->places, in_order);
    return !visitor.stop;
}

/* The last member of that name before that offset, or NULL. */
static const member_place *last_before(const tar_input *input, const member_place *key) {
    size_t low = 0, high = input->place_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (in_order(&input->places[middle], key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && is_same_key(input->places[low - 1].name, key->name) ? &input->places[low - 1]
                                                                          : NULL;
}

typedef struct {
    const tar_member *link;
    const tar_visitor *outer;
    tar_visitor inner;
    member_place target;
} link_visit;

static bool visit_as_link(void *user, const tar_member *member) {
    link_visit *visit = user;
    visit->inner.stop = true;
    member_place found;
    if (!place_of(member->name, member->offset, &found))
        return false;
    if (in_order(&found, &visit->target) != 0)
        return fail(visit->link->name, "not extracted: the header of its target is damaged");
    tar_member renamed = *member;
    renamed.name = visit->link->name;
    renamed.match = SELECTED_WITH_OTHERS;
    return visit->outer->visit(visit->outer->user, &renamed);
}

bool visit_link_target(const tar_member *link, const tar_visitor *visitor) {
    tar_input *input = link->input;
    const char *name = archive_entry_hardlink(link->entry);
    if (link->match < SELECTED_BY_PATTERN || !input->seekable)
        return fail(link->name, "not extracted: it is a hard link to %s; take that too", name);
    member_place key;
    if ((input->place_count == 0 && !find_places(input)) || !place_of(name, link->offset, &key))
        return false;
    const member_place *target = last_before(input, &key);
    if (!target)
        return fail(link->name, "is a hard link to %s, which is not in the archive", name);
    link_visit visit = {link, visitor, {visit_as_link, &visit, NEEDS_DATA, false}, *target};
    return scan_range(&(walk){input, NULL, &visit.inner, 0}, target->offset, link->offset);
}

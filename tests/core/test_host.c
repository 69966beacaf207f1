/* A program's own allocator and task system. */
#include <string.h>

#include "core/fixture.h"

/* Counts what is held. Each block has its size, and how far it was moved to align it, before it. */
struct ledger {
    size_t blocks, bytes;
};

enum { HEADER = 2 * sizeof(size_t) };

static void *allocate(void *context, size_t size, size_t alignment) {
    struct ledger *ledger = context;
    char *block = malloc(size + HEADER + alignment);
    require(block && size && alignment <= 64);
    const size_t header[2] = {size, HEADER + -((uintptr_t)block + HEADER) % alignment};
    memcpy(block + header[1] - HEADER, header, HEADER);
    ledger->blocks++;
    ledger->bytes += size;
    return block + header[1]; /* NOLINT(clang-analyzer-unix.Malloc): release finds it again */
}

static void release(void *context, void *memory) {
    struct ledger *ledger = context;
    size_t header[2];
    memcpy(header, (char *)memory - HEADER, HEADER);
    ledger->blocks--;
    ledger->bytes -= header[0];
    free((char *)memory - header[1]);
}

static void a_mesh_holds_what_it_says_and_gives_all_of_it_back(void **state) {
    (void)state;
    trk_knot knots[300];
    knots_wandering(knots, COUNT_OF(knots), 6);
    knots[100].width_left = 60; /* so that it folds */
    for (int kind = TRK_PROFILE_RIBBON; kind <= TRK_PROFILE_ROAD; kind++) {
        struct ledger ledger = {0};
        const trk_host host = {.allocator = {allocate, release, &ledger}};
        trk_path *path = trk_path_create(
            &(trk_path_desc){.knots = knots, .knot_count = 300, .host = &host}, NULL);
        size_t path_bytes = ledger.bytes;
        assert_true(path_bytes >= sizeof knots);
        trk_mesh *mesh = trk_mesh_create(
            path, &(trk_mesh_desc){.threads = 1, .profile.kind = (trk_profile_kind)kind}, NULL);
        require(mesh);
        for (size_t i = 0; i < 300; i += 50)
            assert_true(trk_path_splice(path, i, 1, &knots[i], 1, NULL));
        assert_true(trk_mesh_update(mesh, NULL));
        assert_int_equal(trk_mesh_describe(mesh).memory, ledger.bytes - path_bytes);
        trk_mesh_destroy(mesh);
        trk_path_destroy(path);
        assert_int_equal(ledger.blocks, 0);
    }
}

static void half_an_allocator_is_refused(void **state) {
    (void)state;
    trk_error error;
    assert_null(trk_path_create(
        &(trk_path_desc){.host = &(trk_host){.allocator.allocate = allocate}}, &error));
    assert_int_equal(error.status, TRK_ERROR_INPUT);
}

static void run_backwards(void *context, trk_task *task, void *job, size_t count) {
    *(size_t *)context += count;
    while (count--)
        task(job, count);
}

static void a_task_system_may_run_the_pieces_in_any_order(void **state) {
    (void)state;
    static trk_knot knots[3000];
    knots_wandering(knots, COUNT_OF(knots), 2);
    size_t pieces = 0;
    const trk_host host = {.tasks = {run_backwards, &pieces}};
    trk_path_desc path = {.knots = knots, .knot_count = COUNT_OF(knots)};
    struct track own = track_make(path, (trk_mesh_desc){.subdivisions = 4, .threads = 1});
    struct track lent =
        track_make(path, (trk_mesh_desc){.subdivisions = 4, .threads = 4, .host = &host});
    assert_true(pieces > 0);
    assert_same_surface(&own.surface, &lent.surface, 0);
    size_t counted;
    assert_true(
        trk_mesh_count_vertices(own.path, &(trk_mesh_desc){.subdivisions = 4}, &counted, NULL));
    assert_int_equal(counted, 2 * (4 * (COUNT_OF(knots) - 1) + 1));
    track_free(&own);
    track_free(&lent);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_holds_what_it_says_and_gives_all_of_it_back),
        cmocka_unit_test(half_an_allocator_is_refused),
        cmocka_unit_test(a_task_system_may_run_the_pieces_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

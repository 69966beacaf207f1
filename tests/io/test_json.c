/* Our JSON parser against jansson, on documents that are damaged at random. */
#include <jansson.h>

#include "base/random.h"
#include "io/json/document.h"
#include "io/tracks.h"

static const char sample[] = "{\"a\": [0, -1.5e+3, 10.25, true, null], \"b\\u00e9\\n\": {\"a\": "
                             "\"\xc3\xa9\\\"\", \"c\": false}, \"c\": []}";

static const json_value *parse(json_reader *reader, const char *text) {
    *reader->input = source_of_memory(text, strlen(text), NULL);
    require(tm_source_advance(reader->input, NULL));
    return tm_json_next(reader);
}

static void it_accepts_just_what_jansson_does(void **state) {
    (void)state;
    static const char alphabet[] = "{}[],:\"\\ \n01.-+eEuat\x01\xc3";
    uint64_t seed = 1;
    int accepted = 0;
    for (int trial = 0; trial < 20000; trial++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof sample);
        for (int i = 0; i <= trial % 2; i++)
            text[random_below(&seed, sizeof sample - 1)] =
                alphabet[random_below(&seed, sizeof alphabet)];
        json_reader reader = {.input = &(source){0}};
        json_t *theirs =
            json_loadb(text, strlen(text), JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, NULL);
        if (!parse(&reader, text) != !theirs)
            fail_msg("they differ on %s", text);
        accepted += theirs != NULL;
        json_decref(theirs);
        tm_json_free(&reader);
    }
    assert_true(accepted > 500);
}

static void a_value_may_lie_across_two_blocks(void **state) {
    (void)state;
    for (size_t shift = 0; shift <= sizeof sample; shift++) {
        char *text = repeat("", " ", SOURCE_BLOCK - shift, sample);
        json_reader reader = {.input = &(source){0}};
        const json_value *root = parse(&reader, text), *list = json_member(root, "a");
        assert_near(json_as_number(json_item(list, 1)), -1500, 0);
        assert_string_equal(json_item(list, 2)->text, "10.25");
        assert_true(json_is(json_item(list, 3), KIND_TRUE) && json_length(list) == 5);
        assert_string_equal(json_as_text(json_member(json_member(root, "b\xc3\xa9\n"), "a")),
                            "\xc3\xa9\"");
        tm_json_free(&reader);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_accepts_just_what_jansson_does),
        cmocka_unit_test(a_value_may_lie_across_two_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

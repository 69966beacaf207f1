/* Writing and reading results as JSON. */
#include "bench/report/stored.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/fail.h"

#define FORMAT "trackmesh-bench"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_WHOLE_NUMBER 0x1p53
enum { VERSION = 1, DIGITS = 6, MAX_RESULTS = 10000 };

/* A file's name, or a message that quotes one, need not be UTF-8. */
static json_t *pack_text(const char *text) {
    json_t *string = json_string(text);
    if (string || !text)
        return string;
    char ascii[TRK_MESSAGE_SIZE];
    snprintf(ascii, sizeof ascii, "%s", text);
    for (char *letter = ascii; *letter; letter++)
        if (*letter & 0x80)
            *letter = '?';
    return json_string(ascii);
}

static json_t *pack_number(double value) {
    if (value == floor(value) && fabs(value) < MAX_WHOLE_NUMBER)
        return json_integer((json_int_t)value);
    return isfinite(value) ? json_real(value) : json_null();
}

/* The list becomes NULL if memory runs out. */
static void append_number(json_t **list, double value) {
    if (json_array_append_new(*list, pack_number(value)) != 0) {
        json_decref(*list);
        *list = NULL;
    }
}

/* Their times are shares of p50, which stays the one figure that says how fast a result is. */
static json_t *pack_repeats(const bench_result *result) {
    json_t *shares = json_array(), *references = json_array();
    for (size_t i = 0; i < result->repeats.count; i++) {
        const bench_repeat *repeat = &result->repeats.items[i];
        append_number(&shares, repeat->time / result->timing.p50);
        append_number(&references, repeat->reference_us);
    }
    return json_pack("{so so sf}", "of_p50", shares, "reference_us", references, "share_lost",
                     result->repeats.share_lost);
}

static json_t *pack_trace(const bench_result *result) {
    json_t *list = json_array();
    for (size_t i = 0; i < result->trace_count; i++)
        append_number(&list, result->trace[i]);
    return list;
}

static json_t *pack_result(const bench_results *results, size_t index) {
    const bench_result *result = &results->results[index];
    const bench_timing *timing = &result->timing;
    json_t *object = json_pack(
        "{ss ss ss* so* sI si ss sf sf sf sf sI sb}", "benchmark", result->benchmark, "method",
        result->method, "workload", result->workload, "scene", pack_text(result->scene), "size",
        (json_int_t)result->size, "threads", (int)result->threads, "unit", result->unit, "p50",
        timing->p50, "p99", timing->p99, "worst", timing->worst, "spread", timing->spread,
        "samples", (json_int_t)timing->samples, "peer", result->peer);
    int failed = 0;
    for (size_t i = 0; i < BENCH_MAX_FIGURES && result->figures[i].key; i++)
        failed |= json_object_set_new(object, result->figures[i].key,
                                      pack_number(result->figures[i].value));
    if (result->repeats.count > 0)
        failed |= json_object_set_new(object, "repeats", pack_repeats(result));
    if (result->trace_count > 0)
        failed |= json_object_set_new(object, "in_order", pack_trace(result));
    if (failed)
        json_decref(object);
    return failed ? NULL : object;
}

static json_t *pack_ratio(const bench_results *results, size_t index) {
    const bench_ratio *ratio = &results->ratios[index];
    bool held = ratio->bound != BENCH_NO_TARGET;
    return json_pack("{ss so sf so* so*}", "benchmark", ratio->benchmark, "name",
                     pack_text(ratio->name), "value", ratio->value,
                     ratio->bound == BENCH_AT_MOST ? "at_most" : "at_least",
                     held ? pack_number(ratio->target) : NULL, "met",
                     held ? json_boolean(bench_ratio_is_met(ratio)) : NULL);
}

static json_t *pack_note(const bench_results *results, size_t index) {
    const bench_note *note = &results->notes[index];
    return json_pack("{ss so}", "benchmark", note->benchmark, "text", pack_text(note->text));
}

static json_t *pack_list(const bench_results *results, size_t count,
                         json_t *(*pack)(const bench_results *, size_t)) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        if (json_array_append_new(list, pack(results, i)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

bool bench_write_json(FILE *stream, const bench_results *results, trk_error *error) {
    const bench_machine *machine = &results->machine;
    json_t *document = json_pack(
        "{ss si ss s{so si ss so so?} so so so}", "format", FORMAT, "version", VERSION, "trackmesh",
        trk_version(), "machine", "cpu", pack_text(machine->cpu), "cores", (int)machine->cores,
        "isa", machine->isa, "compiler", pack_text(machine->compiler), "gl_renderer",
        pack_text(machine->gl_renderer[0] ? machine->gl_renderer : NULL), "results",
        pack_list(results, results->result_count, pack_result), "ratios",
        pack_list(results, results->ratio_count, pack_ratio), "notes",
        pack_list(results, results->note_count, pack_note));
    if (!document)
        return fail_memory(error);
    json_dumpf(document, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS));
    fputc('\n', stream);
    json_decref(document);
    return true;
}

static json_t *load(const char *file, trk_error *error) {
    FILE *stream = strcmp(file, "-") == 0 ? stdin : fopen(file, "rb");
    if (!stream) {
        set_error(error, TRK_ERROR_INPUT, "%s: %s", file, strerror(errno));
        return NULL;
    }
    int byte = fgetc(stream);
    for (const char *mark = BYTE_ORDER_MARK; *mark && byte == (unsigned char)*mark; mark++)
        byte = fgetc(stream);
    ungetc(byte, stream);
    json_error_t cause;
    json_t *document = json_loadf(stream, 0, &cause);
    if (ferror(stream))
        set_error(error, TRK_ERROR_INPUT, "%s: %s", file, strerror(errno));
    else if (!document)
        set_error(error, TRK_ERROR_INPUT, "%s:%d: %s; expected the output of bench --json", file,
                  cause.line, cause.text);
    if (stream != stdin)
        fclose(stream);
    return document;
}

static bool unpack_machine(json_t *object, bench_machine *machine, json_error_t *cause) {
    const char *cpu, *isa, *compiler;
    int cores;
    if (json_unpack_ex(object, cause, 0, "{ss si ss ss}", "cpu", &cpu, "cores", &cores, "isa", &isa,
                       "compiler", &compiler) != 0)
        return false;
    const char *renderer = json_string_value(json_object_get(object, "gl_renderer"));
    machine->cores = (uint32_t)cores;
    snprintf(machine->cpu, sizeof machine->cpu, "%s", cpu);
    snprintf(machine->isa, sizeof machine->isa, "%s", isa);
    snprintf(machine->compiler, sizeof machine->compiler, "%s", compiler);
    snprintf(machine->gl_renderer, sizeof machine->gl_renderer, "%s", renderer ? renderer : "");
    return true;
}

static bool is_positive(double value) {
    return value > 0 && isfinite(value);
}

static bool unpack_repeats(const json_t *object, bench_result *result) {
    const json_t *shares = json_object_get(object, "of_p50");
    const json_t *references = json_object_get(object, "reference_us");
    for (size_t i = 0; i < json_array_size(shares); i++) {
        bench_repeat repeat = {json_number_value(json_array_get(shares, i)) * result->timing.p50,
                               json_number_value(json_array_get(references, i))};
        if (!is_positive(repeat.time) || !is_positive(repeat.reference_us))
            return false;
        bench_add_repeat(&result->repeats, repeat);
    }
    result->repeats.share_lost = json_number_value(json_object_get(object, "share_lost"));
    return result->repeats.share_lost >= 0 && result->repeats.share_lost < 1;
}

static bool unpack_result(json_t *object, bench_result *result, json_error_t *cause) {
    bench_timing *timing = &result->timing;
    json_int_t size, samples;
    int threads, peer = 0;
    if (json_unpack_ex(object, cause, 0, "{ss ss s?s s?s sI si ss sF sF s?F sI s?b}", "benchmark",
                       &result->benchmark, "method", &result->method, "workload", &result->workload,
                       "scene", &result->scene, "size", &size, "threads", &threads, "unit",
                       &result->unit, "p50", &timing->p50, "p99", &timing->p99, "spread",
                       &timing->spread, "samples", &samples, "peer", &peer) != 0)
        return false;
    result->size = (size_t)size;
    result->threads = (uint32_t)threads;
    result->peer = peer;
    timing->samples = (size_t)samples;
    snprintf(cause->text, sizeof cause->text, "a count, time, spread or repeat is out of range");
    return size >= 0 && threads >= 0 && timing->p50 > 0 && timing->spread >= 0 &&
           unpack_repeats(json_object_get(object, "repeats"), result);
}

bool bench_read_json(const char *file, bench_stored *stored, trk_error *error) {
    *stored = (bench_stored){.document = load(file, error)};
    if (!stored->document)
        return false;
    const char *format = FORMAT;
    int version = VERSION;
    json_t *machine, *list;
    json_error_t cause;
    bool found = json_unpack_ex(stored->document, &cause, 0, "{s?s s?i so so}", "format", &format,
                                "version", &version, "machine", &machine, "results", &list) == 0;
    if (strcmp(format, FORMAT) == 0 && version > VERSION)
        return FAIL(error, TRK_ERROR_INPUT, "%s: version %d needs a later trackmesh", file,
                    version);
    if (!found || strcmp(format, FORMAT) != 0 || !json_is_array(list))
        return FAIL(error, TRK_ERROR_INPUT, "%s: this is not the output of bench --json", file);
    if (!unpack_machine(machine, &stored->results.machine, &cause))
        return FAIL(error, TRK_ERROR_INPUT, "%s: machine: %s", file, cause.text);
    if (json_array_size(list) > MAX_RESULTS)
        return FAIL(error, TRK_ERROR_LIMIT, "%s: more than %d results", file, MAX_RESULTS);
    for (size_t i = 0; i < json_array_size(list); i++) {
        bench_result result = {0};
        if (!unpack_result(json_array_get(list, i), &result, &cause))
            return FAIL(error, TRK_ERROR_INPUT, "%s: results[%zu]: %s", file, i, cause.text);
        bench_add_result(&stored->results, &result);
    }
    return !stored->results.out_of_memory || fail_memory(error);
}

void bench_stored_free(bench_stored *stored) {
    bench_results_free(&stored->results);
    json_decref(stored->document);
}

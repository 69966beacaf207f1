/* Writing and reading results as JSON. */
#include "bench/report/stored.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "platform/file.h"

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
static void append(json_t **list, json_t *item) {
    if (json_array_append_new(*list, item) != 0) {
        json_decref(*list);
        *list = NULL;
    }
}

/* Their times are shares of p50, which stays the one figure that says how fast a result is. */
static json_t *pack_repeats(const bench_result *result) {
    json_t *shares = json_array(), *references = json_array();
    for (size_t i = 0; i < result->repeats.count; i++) {
        const bench_repeat *repeat = &result->repeats.items[i];
        append(&shares, pack_number(repeat->time / result->timing.p50));
        append(&references, pack_number(repeat->reference_us));
    }
    return json_pack("{so so sf}", "of_p50", shares, "reference_us", references, "share_lost",
                     result->repeats.share_lost);
}

static json_t *pack_trace(const bench_result *result) {
    json_t *list = json_array();
    for (size_t i = 0; i < result->trace_count; i++)
        append(&list, pack_number(result->trace[i]));
    return list;
}

static json_t *pack_result(const bench_result *result) {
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

static json_t *pack_ratio(const bench_ratio *ratio) {
    static const char *const verdicts[] = {
        [BENCH_MET] = "met", [BENCH_MISSED] = "missed", [BENCH_TOO_CLOSE] = "unclear"};
    char name[TRK_MESSAGE_SIZE];
    snprintf(name, sizeof name, "%.250s: %.250s", ratio->title, ratio->name);
    bench_target target = ratio->target;
    const char *verdict = verdicts[bench_judge(ratio)];
    double value = ratio->estimate.value;
    return json_pack(
        "{ss so so so so* so* ss*}", "benchmark", ratio->benchmark, "name", pack_text(name),
        "value", pack_number(value), "noise", pack_number(expm1(ratio->estimate.noise)),
        target.at_most > 0 ? "at_most" : "at_least",
        verdict ? pack_number(target.at_most + target.at_least) : NULL, "met",
        verdict
            ? json_boolean(target.at_most > 0 ? value <= target.at_most : value >= target.at_least)
            : NULL,
        "verdict", verdict);
}

static json_t *pack_headline(const bench_headline *row) {
    json_t *object = json_pack("{ss so sf}", "task", row->task, "subject", pack_text(row->subject),
                               "seconds", row->seconds);
    if (row->peer)
        json_object_update_new(
            object, json_pack("{ss sf sf sf}", "peer", row->peer, "peer_seconds", row->peer_seconds,
                              "times_as_fast", row->speed.value, "noise", expm1(row->speed.noise)));
    return object;
}

/* For each size of a sweep, the strategies that are tied as the fastest. */
static json_t *pack_fastest(const bench_results *all) {
    json_t *sizes = json_array(), *names = NULL;
    size_t size = 0;
    for (const bench_result *next = all->results; next < all->results + all->result_count; next++) {
        if (!next->is_fastest || !bench_same_text(next->workload, BENCH_SWEEP))
            continue;
        if (next->size != size) {
            json_t *entry = json_pack("{so s[]}", "bytes",
                                      pack_number(bench_figure_value(next, "bytes")), "strategies");
            append(&sizes, entry);
            names = sizes ? json_object_get(entry, "strategies") : NULL;
            size = next->size;
        }
        json_array_append_new(names, json_string(next->method));
    }
    return sizes;
}

json_t *bench_pack(const bench_results *all) {
    json_t *results = json_array(), *ratios = json_array(), *summary = json_array(),
           *notes = json_array();
    for (size_t i = 0; i < all->result_count; i++)
        append(&results, pack_result(&all->results[i]));
    for (size_t i = 0; i < all->ratio_count; i++)
        append(&ratios, pack_ratio(&all->ratios[i]));
    for (size_t i = 0; i < all->headline_count; i++)
        append(&summary, pack_headline(&all->headlines[i]));
    for (const bench_note *note = all->notes; note < all->notes + all->note_count; note++)
        append(&notes,
               json_pack("{ss so}", "benchmark", note->benchmark, "text", pack_text(note->text)));
    const bench_machine *machine = &all->machine;
    bool used_gl = machine->gl_renderer[0];
    return json_pack("{ss si ss s{so si ss so so? so?} so so so so so}", "format", FORMAT,
                     "version", VERSION, "trackmesh", trk_version(), "machine", "cpu",
                     pack_text(machine->cpu), "cores", (int)machine->cores, "isa", machine->isa,
                     "compiler", pack_text(machine->compiler), "gl_renderer",
                     pack_text(used_gl ? machine->gl_renderer : NULL), "gl_version",
                     pack_text(used_gl ? machine->gl_version : NULL), "summary", summary, "fastest",
                     pack_fastest(all), "results", results, "ratios", ratios, "notes", notes);
}

bool bench_write_json(FILE *stream, const bench_results *results, trk_error *error) {
    json_t *document = bench_pack(results);
    if (!document)
        return fail_memory(error);
    json_dumpf(document, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS));
    fputc('\n', stream);
    json_decref(document);
    return true;
}

static json_t *load(const char *file, trk_error *error) {
    FILE *stream = strcmp(file, "-") == 0 ? tm_standard_input() : tm_open_to_read(file);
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
    const char *version = json_string_value(json_object_get(object, "gl_version"));
    snprintf(machine->gl_version, sizeof machine->gl_version, "%s", version ? version : "");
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
    bench_results *all = &stored->results;
    all->result_count = json_array_size(list);
    if (!(all->results = calloc(all->result_count + 1, sizeof *all->results)))
        return fail_memory(error);
    for (size_t i = 0; i < all->result_count; i++)
        if (!unpack_result(json_array_get(list, i), &all->results[i], &cause))
            return FAIL(error, TRK_ERROR_INPUT, "%s: results[%zu]: %s", file, i, cause.text);
    return true;
}

void bench_stored_free(bench_stored *stored) {
    bench_results_free(&stored->results);
    json_decref(stored->document);
}

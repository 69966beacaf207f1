/* trackmesh bench compare: what changed between two stored runs. */
#include "base/fail.h"
#include "bench/report/compare.h"
#include "bench/report/stored.h"
#include "cli/bench.h"
#include "cli/report.h"

static int compare(const bench_results *old, const bench_results *now) {
    const char *difference = bench_machine_difference(&old->machine, &now->machine);
    if (difference)
        report_notice("warning: the two machines differ in \"%s\", so their times may not compare",
                      difference);
    bench_comparison counts = bench_compare(stdout, old, now);
    if (counts.shared == 0) {
        report_notice("the two runs have no result in common; run both with the same arguments");
        return STATUS_BAD_INPUT;
    }
    const size_t *verdicts = counts.verdicts;
    if (counts.without_reference > 0)
        report_notice("warning: some results have under three repeats, being slow or from an older "
                      "trackmesh, so theirs is a rougher comparison");
    if (verdicts[BENCH_PEER_CHANGED] > 0)
        report_notice("warning: peers changed too, so one run had a busier or slower machine");
    printf("%zu compared: %zu slower, %zu faster, %zu of peers changed, %zu within the noise\n",
           counts.shared, verdicts[BENCH_SLOWER], verdicts[BENCH_FASTER],
           verdicts[BENCH_PEER_CHANGED], verdicts[BENCH_UNCHANGED] + verdicts[BENCH_UNCLEAR]);
    if (verdicts[BENCH_UNCLEAR] > 0)
        printf("for %zu of those, the machine was too noisy to tell: run both again, with more "
               "--seconds\n",
               verdicts[BENCH_UNCLEAR]);
    if (counts.only_old > 0 || counts.only_new > 0)
        printf("not compared: %zu only in the old run, %zu only in the new\n", counts.only_old,
               counts.only_new);
    return verdicts[BENCH_SLOWER] > 0 ? STATUS_FAULT : STATUS_DONE;
}

int run_bench_compare(const arguments *args) {
    trk_error error;
    if (args->operand_count != 3 || args->option_count > 0) {
        set_error(&error, TRK_ERROR_INPUT, "bench compare takes OLD.json NEW.json, and no options");
        return report_error(&error);
    }
    bench_stored old = {0}, now = {0};
    bool read = bench_read_json(args->operands[1], &old, &error) &&
                bench_read_json(args->operands[2], &now, &error);
    int status = read ? compare(&old.results, &now.results) : report_error(&error);
    bench_stored_free(&old);
    bench_stored_free(&now);
    return status;
}

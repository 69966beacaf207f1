/* The trackmesh program: choosing the command and running it. */
#include <errno.h>

#include "base/array.h"
#include "base/fail.h"
#include "cli/help.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/report.h"
#include "platform/file.h"
#include "platform/process.h"

/* The first runs when none is named. */
static const command *const commands[] = {
    &view_command,  &render_command, &info_command, &export_command, &pick_command,
    &place_command, &check_command,  &laps_command, &verify_command, &bench_command,
};

static const command *find_command(const char *name) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

static int run(const command *chosen, bool named, const arguments *args) {
    if (option_given(args, "help")) {
        if (named)
            help_print_command(chosen);
        else
            help_print_overview(commands, COUNT_OF(commands));
        return STATUS_DONE;
    }
    if (option_given(args, "version")) {
        printf("trackmesh %s\n", trk_version());
        return STATUS_DONE;
    }
    /* An export may replace its own track file, which only the library can tell. */
    trk_error error;
    if (!input_check_outputs(args, chosen == &export_command, &error))
        return report_error(&error);
    if (args->operand_count >= chosen->min_operands && args->operand_count <= chosen->max_operands)
        return chosen->run(args);
    report_notice("%s; usage: trackmesh %s %s",
                  args->operand_count < chosen->min_operands ? "a file is missing"
                                                             : "there are too many arguments",
                  chosen->name, chosen->usage);
    return STATUS_BAD_INPUT;
}

static int dispatch(int argc, char **argv) {
    const char *first = argc > 1 ? argv[1] : "-";
    const command *chosen = find_command(first);
    bool named = chosen != NULL;
    if (!named && first[0] != '-' && !strpbrk(first, "." NAME_SEPARATORS) && !file_exists(first)) {
        report_notice("\"%s\" is neither a command nor a file; see 'trackmesh --help'", first);
        return STATUS_BAD_INPUT;
    }
    chosen = named ? chosen : commands[0];
    arguments args;
    trk_error error;
    int status = arguments_parse(chosen, argc - named, argv + named, &args, &error)
                     ? run(chosen, named, &args)
                     : report_error(&error);
    arguments_free(&args);
    return status;
}

int main(int argc, char **argv) {
    if (!tm_process_start(&argc, &argv)) {
        report_notice("out of memory");
        return STATUS_SYSTEM;
    }
    int status = dispatch(argc, argv);
    if (status == STATUS_SYSTEM || (fflush(stdout) == 0 && !ferror(stdout)))
        return status;
    report_notice("standard output: cannot write it: %s", strerror(errno));
    return STATUS_SYSTEM;
}

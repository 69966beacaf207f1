/* --help, from the commands' own tables. */
#include "cli/help.h"

#include <string.h>
#include <trackmesh/formats.h>

#include "cli/shape.h"

enum { HELP_COLUMN = 26 };

static void print_options(const command_option *options) {
    for (; options && options->name; options++) {
        int width =
            printf("  %s--%s%s%s", strcmp(options->name, "output") == 0 ? "-o, " : "",
                   options->name, options->value ? " " : "", options->value ? options->value : "");
        if (width + 2 > HELP_COLUMN) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s%s\n", HELP_COLUMN - width, "",
               strcmp(options->name, "format") == 0 ? trk_formats_listed(TRK_FORMAT_WRITTEN).names
                                                    : "",
               options->help);
    }
}

void help_print_command(const command *chosen) {
    printf("Usage: trackmesh %s %s\n\n%s\n\nOptions:\n", chosen->name, chosen->usage,
           chosen->summary);
    print_options(chosen->options);
    print_options(common_option_table);
    if (chosen->reads_tracks) {
        puts("\nShape options, which override the file:");
        print_options(shape_option_table);
        print_options(folder_option_table);
    }
    printf("\nExample:\n  trackmesh %s\n", chosen->example);
}

void help_print_overview(const command *const *commands, size_t count) {
    printf("Usage: trackmesh [COMMAND] [FILE...] [OPTIONS]\n\n"
           "Turns Bézier curves and track files into triangle meshes. Without a command, it opens\n"
           "the viewer. A FILE is %s;\n- is standard input.\n\n"
           "Commands:\n",
           trk_formats_listed(TRK_FORMAT_READ).titles);
    for (size_t i = 0; i < count; i++)
        printf("  %-8s %s\n", commands[i]->name, commands[i]->summary);
    puts("\n'trackmesh COMMAND --help' lists a command's options.\n\n"
         "Example:\n  trackmesh examples/circuit.track.json --profile road");
}

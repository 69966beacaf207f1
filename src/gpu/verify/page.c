/* The page is for someone who knows the driver and not this program, so it says what was tested and
 * how, and gives each fault a command that needs nothing else. */
#include "gpu/verify/page.h"

#include <inttypes.h>

#include "base/array.h"
#include "base/html.h"

static const char style[] =
    "<style>\ntable{border-collapse:collapse}\n"
    "td,th{padding:.15em .8em;text-align:left;vertical-align:top;border-bottom:1px solid #8883}\n"
    "pre{padding:.5em .8em;background:#8882;white-space:pre-wrap}\n"
    ".name{white-space:nowrap}.fail{color:#d55e00;font-weight:600}.unsupported{color:#888}\n"
    "</style>\n";

static const char method[] =
    "<h2>Method</h2>\n<p>Each strategy streams a changing mesh into a vertex buffer, and each "
    "frame "
    "is drawn through an index buffer. Transform feedback captures what the vertex stage fetched. "
    "Nothing is read back before the last frame; then every attribute is compared with a copy made "
    "without OpenGL. All of it runs twice: in a debug context with synchronous output, and in an "
    "ordinary one with no call of glGetError between frames. A fault of timing may not repeat on "
    "every run.</p>\n";

/* The variables that choose a driver, or change how it behaves. */
static const char *const variables[] = {"DRI_PRIME",
                                        "GALLIUM_DRIVER",
                                        "GALLIUM_THREAD",
                                        "LIBGL_ALWAYS_SOFTWARE",
                                        "MESA_EXTENSION_OVERRIDE",
                                        "MESA_GL_VERSION_OVERRIDE",
                                        "MESA_LOADER_DRIVER_OVERRIDE",
                                        "mesa_glthread",
                                        "__EGL_VENDOR_LIBRARY_FILENAMES",
                                        "__GLX_VENDOR_LIBRARY_NAME",
                                        "__GL_THREADED_OPTIMIZATIONS",
                                        "__NV_PRIME_RENDER_OFFLOAD"};

/* As assignments that a shell takes before a command. */
static void write_environment(FILE *stream) {
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (!value)
            continue;
        fprintf(stream, "%s='", variables[i]);
        for (; *value; value++)
            html_text(stream, *value == '\'' ? "'\\''" : (char[]){*value, '\0'});
        fputs("' ", stream);
    }
}

static void write_fact(FILE *stream, const char *name, const char *value) {
    fprintf(stream, "<tr><th>%s</th>", name);
    html_element(stream, "td", "text", value);
    fputs("</tr>\n", stream);
}

static void write_facts(FILE *stream, const gpu_findings *findings, const char *system) {
    fputs("<table>\n", stream);
    write_fact(stream, "GL_VENDOR", findings->vendor);
    write_fact(stream, "GL_RENDERER", findings->renderer);
    write_fact(stream, "GL_VERSION", findings->version);
    write_fact(stream, "Software renderer", findings->software ? "yes" : "no");
    write_fact(stream, "System", system);
    write_fact(stream, "trackmesh", trk_version());
    fputs("<tr><th>Environment</th><td>", stream);
    write_environment(stream);
    fprintf(stream,
            "</td></tr>\n<tr><th>Seeds</th><td>%" PRIu64 ", from %" PRIu64 "</td></tr>\n</table>\n",
            findings->seed_count, findings->first_seed);
}

static void write_faults(FILE *stream, const gpu_findings *findings, const gpu_pair *pair) {
    if (pair->failed_seeds == 0)
        return;
    fprintf(stream, "<h3>%s, workload %s: failed with %zu of %" PRIu64 " seeds</h3>\n",
            gpu_strategy_name(pair->strategy), pair->workload->name, pair->failed_seeds,
            findings->seed_count);
    for (size_t i = 0; i < gpu_kept_faults(pair); i++) {
        char command[GPU_NAME_SIZE];
        gpu_repeat_command(findings, pair, pair->faults[i].seed, command);
        html_element(stream, "p", "text", pair->faults[i].reason);
        fputs("\n<pre>", stream);
        write_environment(stream);
        html_text(stream, command);
        fputs("</pre>\n", stream);
    }
}

static void write_results(FILE *stream, const gpu_findings *findings) {
    fputs("<h2>Results</h2>\n<table>\n<tr><th>Strategy</th>", stream);
    for (size_t w = 0; w < findings->workload_count; w++)
        html_element(stream, "th", "name", findings->pairs[0][w].workload->name);
    fputs("<th>What it calls</th></tr>\n", stream);
    for (size_t s = 0; s < findings->strategy_count; s++) {
        const gpu_pair *row = findings->pairs[s];
        fputs("<tr>", stream);
        html_element(stream, "td", "name", gpu_strategy_name(row->strategy));
        for (size_t w = 0; w < findings->workload_count; w++) {
            const char *outcome = gpu_outcome_name(row[w].total.outcome);
            html_element(stream, "td", outcome, outcome);
        }
        html_element(stream, "td", "text",
                     row->total.outcome == GPU_UNSUPPORTED ? row->total.reason
                                                           : gpu_strategy_calls(row->strategy));
        fputs("</tr>\n", stream);
    }
    fputs("</table>\n", stream);
    html_element(stream, "p", "text", gpu_describe_control(findings));
}

void gpu_write_page(FILE *stream, const gpu_findings *findings, const char *system) {
    html_begin(stream, "Vertex uploads on this OpenGL driver");
    fputs(style, stream);
    write_facts(stream, findings, system);
    fputs(findings->fault_count ? "<h2>Faults</h2>\n" : "<h2>No fault was found</h2>\n", stream);
    for (size_t s = 0; s < findings->strategy_count; s++)
        for (size_t w = 0; w < findings->workload_count; w++)
            write_faults(stream, findings, &findings->pairs[s][w]);
    write_results(stream, findings);
    fputs(method, stream);
}

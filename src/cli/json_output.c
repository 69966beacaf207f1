/* Printing a command's result as JSON. */
#include "cli/json_output.h"

#include <float.h>

#include "base/fail.h"
#include "cli/report.h"

json_t *json_output_append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

int json_output_print(json_t *root) {
    bool printed = json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(DBL_DIG)) == 0;
    json_decref(root);
    if (!printed && !ferror(stdout)) {
        trk_error error;
        fail_memory(&error);
        return report_error(&error);
    }
    putchar('\n');
    return STATUS_DONE;
}

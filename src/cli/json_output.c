/* Printing a command's result as JSON. */
#include "cli/json_output.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "cli/report.h"

json_t *json_output_append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

json_t *json_output_set(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *json_output_text(const char *text) {
    json_t *string = json_string(text);
    char *copy = string ? NULL : strdup(text);
    if (!copy)
        return string;
    for (char *c = copy; *c; c++)
        if ((unsigned char)*c > 0x7f)
            *c = '?';
    string = json_string(copy);
    free(copy);
    return string;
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

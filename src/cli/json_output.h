/* Printing a command's result as JSON. */
#ifndef CLI_JSON_OUTPUT_H
#define CLI_JSON_OUTPUT_H

#include <jansson.h>

/* Each takes its arguments, any of which is NULL if memory ran out. */

/* Returns the longer list, or NULL. */
json_t *json_output_append(json_t *list, json_t *item);

/* Returns the object with one more key, or NULL. */
json_t *json_output_set(json_t *object, const char *key, json_t *value);

/* A string of any bytes, such as a file's name. If it is not UTF-8, all but ASCII becomes '?'. */
json_t *json_output_text(const char *text);

/* Returns an exit status. */
int json_output_print(json_t *root);

#endif

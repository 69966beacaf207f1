/* Printing a command's result as JSON. */
#ifndef CLI_JSON_OUTPUT_H
#define CLI_JSON_OUTPUT_H

#include <jansson.h>

/* Each takes its arguments, any of which is NULL if memory ran out. */

/* Returns the longer list, or NULL. */
json_t *json_output_append(json_t *list, json_t *item);

/* Returns an exit status. */
int json_output_print(json_t *root);

#endif

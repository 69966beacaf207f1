/* Writing text into an HTML page. */
#ifndef BASE_HTML_H
#define BASE_HTML_H

#include <stdio.h>
#include <string.h>

/* No character of it becomes markup. */
static inline void html_text(FILE *stream, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            fprintf(stream, "&#%d;", *text);
        else
            fputc(*text, stream);
    }
}

static inline void html_element(FILE *stream, const char *tag, const char *class_name,
                                const char *text) {
    fprintf(stream, "<%s class='%s'>", tag, class_name);
    html_text(stream, text);
    fprintf(stream, "</%s>", tag);
}

#endif

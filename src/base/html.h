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

/* Starts a page, whose title is also its first heading. */
static inline void html_begin(FILE *stream, const char *title) {
    fputs("<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
          "<meta name='viewport' content='width=device-width'>\n<title>",
          stream);
    html_text(stream, title);
    fputs("</title>\n<style>:root{color-scheme:light dark;font:15px/1.45 system-ui,sans-serif}\n"
          "body{max-width:78em;margin:2em auto;padding:0 1em}</style>\n",
          stream);
    html_element(stream, "h1", "text", title);
}

#endif

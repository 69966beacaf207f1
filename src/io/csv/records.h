/* Cutting bytes, as they arrive, into the records of CSV, and records into fields. */
#ifndef IO_CSV_RECORDS_H
#define IO_CSV_RECORDS_H

#include <csv.h>
#include <trackmesh/io.h>

/* A line, or a few if a quoted field has line breaks. */
typedef struct csv_record {
    char *text; /* without its line end; valid until the next feed */
    size_t length;
    size_t line;  /* where it starts */
    bool comment; /* its mark is removed */
    bool unended; /* the input ends in it */
} csv_record;

/* Starts as zeros, with its allocator. */
typedef struct csv_records {
    const trk_allocator *allocator;
    char *buffer;
    size_t size, capacity;
    size_t start;   /* of the record being scanned */
    size_t scanned; /* bytes of that record */
    size_t lines_done;
    size_t inner_lines;       /* that the record's quotes have spanned */
    size_t first_line_length; /* to go back to if the quote never closes */
    bool quoted, after_return, ended;
} csv_records;

bool tm_records_feed(csv_records *records, const void *bytes, size_t size, trk_error *error);
void tm_records_free(csv_records *records);

/* Returns READY, NONE or FAILED. Quotes carry a record over a line end only if `multiline`. */
trk_row_result tm_records_next(csv_records *records, bool multiline, csv_record *record,
                               trk_error *error);

/* Takes the next record if it is a whole line of just `count` numbers, with one separator between
 * each two and nothing else. Its text is not given. Most of a large file is such lines, and this
 * reads them in one pass. */
bool tm_records_next_numbers(csv_records *records, char separator, double *numbers, size_t count,
                             csv_record *record);

typedef struct csv_fields {
    const trk_allocator *allocator;
    struct csv_parser parser;
    char *text;
    size_t text_size, text_capacity;
    char separator;
    char *fields[TRK_MAX_COLUMNS];
    size_t split_count; /* may be more than are stored */
    size_t count;       /* the same, without empty ones at the end */
} csv_fields;

void tm_fields_start(csv_fields *fields, const trk_allocator *allocator);
void tm_fields_free(csv_fields *fields);

/* A space stands for any run of spaces and tabs. Fields lose the white space around them. Fails
 * only for lack of memory. */
bool tm_fields_split(csv_fields *fields, const csv_record *record, char separator,
                     trk_error *error);

static inline const char *field_at(const csv_fields *fields, size_t index) {
    return index < fields->count && index < TRK_MAX_COLUMNS ? fields->fields[index] : "";
}

#endif

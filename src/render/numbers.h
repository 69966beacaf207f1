/* Numbers as a reader wants to see them. What rounds to zero has no sign. */
#ifndef RENDER_NUMBERS_H
#define RENDER_NUMBERS_H

/* Returned by value, so that a call can be an argument: printf("%s", fixed_text(x, 2).text). */
typedef struct number_text {
    char text[40];
} number_text;

number_text fixed_text(double value, int decimals);

/* With a + or a -, unless it shows as zero. */
number_text signed_text(double value, int decimals);

/* With the digits that tell it from others in a range this wide. */
number_text fitting_text(double value, double span);

/* "56.490", or "1:16.330" from a minute on. */
number_text lap_time_text(double seconds);

/* The least of 1, 2 and 5 times a power of ten that is at least `size`. */
double round_step(double size);

/* The decimals that show every multiple of such a step. */
int step_decimals(double step);

#endif

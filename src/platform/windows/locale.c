/* Only the DLLs hold this file. MinGW's printf and strtod ask localeconv for the decimal point, and
 * within a DLL they find this one, so that a program's locale never changes what is read or
 * written.
 */
#undef _CRTIMP
#define _CRTIMP /* or the header would declare it as another DLL's */
#include <locale.h>

struct lconv *localeconv(void) {
    static const struct lconv plain = {.decimal_point = ".", .thousands_sep = "", .grouping = ""};
    return (struct lconv *)&plain;
}

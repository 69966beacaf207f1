/* Every public function that parses or prints numbers runs between these two calls, which put the
 * calling thread in the C locale and back. Windows's C library has no locale for one thread, so
 * there the DLLs use windows/locale.c, and a static library follows the program's locale. */
#ifndef PLATFORM_LOCALE_H
#define PLATFORM_LOCALE_H

#ifdef _WIN32

typedef int locale_t;

static inline locale_t tm_locale_enter(void) {
    return 0;
}

static inline void tm_locale_leave(locale_t previous) {
    (void)previous;
}

#else

#include <locale.h>

static inline locale_t tm_locale_enter(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : (locale_t)0;
}

static inline void tm_locale_leave(locale_t previous) {
    if (previous)
        freelocale(uselocale(previous));
}

#endif

#endif

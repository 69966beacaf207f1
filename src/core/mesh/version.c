/* The library's version. */
#include <trackmesh/base.h>

const char *trk_version(void) {
    return TRK_VERSION;
}

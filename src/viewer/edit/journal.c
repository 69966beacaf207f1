/* Telling journals apart. */
#include "viewer/edit/journal.h"

void journal_restart(journal *log) {
    static _Atomic uint64_t last_identity; /* a track may be opened on a second thread */
    log->identity = ++last_identity;
    log->count = 0;
}

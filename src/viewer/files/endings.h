/* Ends that the user did not ask for: TERM, HUP and INT, and the display going away. While there is
 * work to lose they are held off until it has been written. This state belongs to the process. */
#ifndef VIEWER_FILES_ENDINGS_H
#define VIEWER_FILES_ENDINGS_H

typedef void last_words(void *context);

/* From now on those signals only take effect in endings_poll, and `rescue` is called first. So it
 * is if a library calls exit, as Xlib does when it loses its server. NULL ends this. */
void endings_guard(last_words *rescue, void *context);

/* If a signal has come, it does not return. */
void endings_poll(void);

#endif

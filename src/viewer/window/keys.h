/* Which shortcut a key is, on the user's own keyboard layout. */
#ifndef VIEWER_WINDOW_KEYS_H
#define VIEWER_WINDOW_KEYS_H

/* GLFW numbers a key by its place on a US keyboard. This gives the number of the key that has the
 * same label there, or GLFW_KEY_UNKNOWN. */
int key_as_labelled(int key, int scancode);

#endif

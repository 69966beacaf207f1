/* Ctrl+Z must follow the letter Z, wherever the layout puts it, and no other key may pass for it.
 * A layout without a Z, such as a Cyrillic one, has it where a US keyboard does, which is also
 * where it is printed on the key. GLFW's numbers for printable keys are those of ASCII. */
#include "viewer/window/keys.h"

#include <GLFW/glfw3.h>
#include <ctype.h>
#include <stdbool.h>

/* GLFW_KEY_UNKNOWN unless the label is one character of ASCII. */
static int ascii_label(const char *label) {
    bool plain = label && label[0] > ' ' && label[0] <= '~' && label[1] == '\0';
    return plain ? toupper(label[0]) : GLFW_KEY_UNKNOWN;
}

static bool layout_has(int label) {
    static const char keys[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789',-./;=[\\]`";
    for (const char *key = keys; *key; key++)
        if (ascii_label(glfwGetKeyName(*key, 0)) == label)
            return true;
    return false;
}

int key_as_labelled(int key, int scancode) {
    if (key == GLFW_KEY_KP_ENTER)
        return GLFW_KEY_ENTER;
    if (key == GLFW_KEY_SPACE || key >= GLFW_KEY_ESCAPE)
        return key;
    int label = ascii_label(glfwGetKeyName(key, scancode));
    if (label != GLFW_KEY_UNKNOWN)
        return label;
    return layout_has(key) ? GLFW_KEY_UNKNOWN : key;
}

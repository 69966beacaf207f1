/* The window, over GLFW. */
#include "viewer/window/window.h"

#include <GLFW/glfw3.h>
#include <ctype.h>
#include <math.h>
#include <stdbool.h>

#include "base/array.h"
#include "base/fail.h"
#include "gpu/window.h"
#include "platform/process.h"

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

/* ---- Keys ----
 *
 * Ctrl+Z must follow the letter Z, wherever the layout puts it, and no other key may pass for it.
 * A layout without a Z, such as a Cyrillic one, has it where a US keyboard does, which is also
 * where it is printed on the key. GLFW's numbers for printable keys are those of ASCII. */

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

/* GLFW numbers a key by its place on a US keyboard. This gives the number of the key that has the
 * same label there, or GLFW_KEY_UNKNOWN. */
static int key_as_labelled(int key, int scancode) {
    if (key == GLFW_KEY_KP_ENTER)
        return GLFW_KEY_ENTER;
    if (key == GLFW_KEY_SPACE || key >= GLFW_KEY_ESCAPE)
        return key;
    int label = ascii_label(glfwGetKeyName(key, scancode));
    if (label != GLFW_KEY_UNKNOWN)
        return label;
    return layout_has(key) ? GLFW_KEY_UNKNOWN : key;
}

/* ---- Events ---- */

/* If memory runs out the event is dropped, as there is nobody to tell. */
static void push(GLFWwindow *handle, event_kind kind, int code, double scroll) {
    window *w = glfwGetWindowUserPointer(handle);
    if (kind == EVENT_MOVE && w->count > w->next && w->queue[w->count - 1].kind == EVENT_MOVE)
        w->count--;
    if (!ARRAY_RESERVE(w->queue, w->capacity, w->count + 1))
        return;
    event *added = &w->queue[w->count++];
    *added = w->state;
    added->kind = kind;
    added->code = code;
    added->scroll = scroll;
}

static event *state_of(GLFWwindow *handle) {
    window *w = glfwGetWindowUserPointer(handle);
    return &w->state;
}

static void on_move(GLFWwindow *handle, double x, double y) {
    int width, height;
    glfwGetWindowSize(handle, &width, &height);
    if (width <= 0 || height <= 0)
        return;
    /* GLFW gives window units, which are pixels on some systems and points on others. */
    ui_rect area = window_area(glfwGetWindowUserPointer(handle));
    state_of(handle)->cursor = (ui_point){x * area.width / width, y * area.height / height};
    state_of(handle)->inside = true;
    push(handle, EVENT_MOVE, 0, 0);
}

static void on_enter(GLFWwindow *handle, int entered) {
    state_of(handle)->inside = entered;
    push(handle, EVENT_MOVE, 0, 0);
}

static void count_clicks(window *w, int button) {
    static const double MAX_SECONDS = 0.35, MAX_POINTS = 4;
    ui_point from = w->last_press.cursor;
    bool repeats = button == w->last_press.code &&
                   glfwGetTime() - w->last_press_time < MAX_SECONDS &&
                   hypot(w->state.cursor.x - from.x, w->state.cursor.y - from.y) < MAX_POINTS;
    w->state.clicks = repeats ? w->state.clicks + 1 : 1;
    w->last_press = (event){.cursor = w->state.cursor, .code = button};
    w->last_press_time = glfwGetTime();
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    state_of(handle)->modifiers = modifiers;
    if (action == GLFW_PRESS)
        count_clicks(glfwGetWindowUserPointer(handle), button);
    if (button <= GLFW_MOUSE_BUTTON_MIDDLE)
        push(handle, action == GLFW_PRESS ? EVENT_PRESS : EVENT_RELEASE, button, 0);
}

static void on_scroll(GLFWwindow *handle, double x, double y) {
    (void)x;
    push(handle, EVENT_SCROLL, 0, y);
}

static int modifier_of(int key) {
    if (key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT)
        return GLFW_MOD_SHIFT;
    if (key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL)
        return GLFW_MOD_CONTROL;
    return key == GLFW_KEY_LEFT_ALT || key == GLFW_KEY_RIGHT_ALT ? GLFW_MOD_ALT : 0;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    /* On X11, `modifiers` is from before the event. */
    int own = modifier_of(key);
    state_of(handle)->modifiers = action == GLFW_RELEASE ? modifiers & ~own : modifiers | own;
    if (own)
        push(handle, EVENT_MOVE, 0, 0);
    else if (action != GLFW_RELEASE)
        push(handle, EVENT_KEY, key_as_labelled(key, scancode), 0);
}

static void on_text(GLFWwindow *handle, unsigned character) {
    push(handle, EVENT_TEXT, (int)character, 0);
}

static void forget_drop(window *w) {
    while (w->dropped_count > 0)
        free(w->dropped[--w->dropped_count]);
    free(w->dropped);
    w->dropped = NULL;
}

static void on_drop(GLFWwindow *handle, int count, const char **files) {
    window *w = glfwGetWindowUserPointer(handle);
    forget_drop(w);
    if (count <= 0 || !(w->dropped = calloc((size_t)count, sizeof *w->dropped)))
        return;
    for (; w->dropped_count < (size_t)count; w->dropped_count++)
        if (!(w->dropped[w->dropped_count] = strdup(files[w->dropped_count])))
            return;
    push(handle, EVENT_DROP, 0, 0);
}

static void on_close(GLFWwindow *handle) {
    push(handle, EVENT_CLOSE, 0, 0);
}

static void on_damage(GLFWwindow *handle) {
    push(handle, EVENT_NONE, 0, 0);
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    (void)width, (void)height;
    on_damage(handle);
}

static void on_minimise(GLFWwindow *handle, int minimised) {
    (void)minimised;
    on_damage(handle);
}

static void listen_to(GLFWwindow *handle) {
    glfwSetCursorPosCallback(handle, on_move);
    glfwSetCursorEnterCallback(handle, on_enter);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_text);
    glfwSetDropCallback(handle, on_drop);
    glfwSetWindowCloseCallback(handle, on_close);
    glfwSetWindowIconifyCallback(handle, on_minimise);
    glfwSetWindowRefreshCallback(handle, on_damage);
    glfwSetFramebufferSizeCallback(handle, on_resize);
}

/* ---- The window ---- */

static bool fail_glfw(trk_error *error, const char *what) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return FAIL(error, TRK_ERROR_SYSTEM,
                "%s (%s); `trackmesh render FILE -o OUT.png` draws a picture without a window",
                what, cause ? cause : "no reason given");
}

static bool create(window *w, int width, int height, trk_error *error) {
    if (!glfwInit())
        return fail_glfw(error, "there is no display");
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, width == 0);
    w->handle = gpu_window_create(width ? width : DEFAULT_WIDTH, width ? height : DEFAULT_HEIGHT,
                                  "trackmesh");
    if (!w->handle)
        return fail_glfw(error, "cannot open a window with OpenGL 3.3");
    glfwSetWindowUserPointer(w->handle, w);
    listen_to(w->handle);
    glfwSetInputMode(w->handle, GLFW_STICKY_KEYS, GLFW_TRUE);
    return gpu_window_open_driver(&w->driver, w->handle, error);
}

bool window_open(window *w, int width, int height, trk_error *error) {
    int saved = tm_divert_output(); /* Mesa prints warnings where results belong */
    bool created = create(w, width, height, error);
    tm_restore_output(saved);
    return created;
}

void window_close(window *w) {
    if (w->driver.renderer)
        gpu_driver_close(&w->driver);
    glfwTerminate();
    forget_drop(w);
    free(w->queue);
}

void window_wait(window *w, double seconds) {
    if (seconds > 0 && w->count == 0)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
}

bool window_next(window *w, event *next) {
    if (w->next == w->count) {
        w->next = w->count = 0;
        *next = w->state;
        return false;
    }
    *next = w->queue[w->next++];
    return true;
}

bool window_key_is_down(const window *w, int key) {
    return glfwGetKey(w->handle, key) == GLFW_PRESS;
}

void window_forget_keys(window *w) {
    glfwSetInputMode(w->handle, GLFW_STICKY_KEYS, GLFW_FALSE);
    glfwSetInputMode(w->handle, GLFW_STICKY_KEYS, GLFW_TRUE);
}

ui_rect window_area(const window *w) {
    int width, height;
    glfwGetFramebufferSize(w->handle, &width, &height);
    double scale = window_scale(w);
    return (ui_rect){0, 0, width / scale, height / scale};
}

double window_scale(const window *w) {
    float x, y;
    glfwGetWindowContentScale(w->handle, &x, &y);
    return x > 0 ? x : 1;
}

void window_set_title(window *w, const char *title) {
    glfwSetWindowTitle(w->handle, title);
}

bool window_is_hidden(const window *w) {
    ui_rect area = window_area(w);
    return area.width == 0 || area.height == 0 || glfwGetWindowAttrib(w->handle, GLFW_ICONIFIED) ||
           !glfwGetWindowAttrib(w->handle, GLFW_VISIBLE);
}

void window_show_frame(window *w, bool may_wait) {
    if (may_wait != w->waits_for_display || !w->has_swapped)
        glfwSwapInterval(may_wait);
    w->waits_for_display = may_wait;
    w->has_swapped = true;
    glfwSwapBuffers(w->handle);
}

/* The viewer as a child process on an X server. */
#include "viewer/desktop.h"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 10000, COLOUR_TOLERANCE = 40, DND_VERSION = 5 };
static const double PATIENCE_SECONDS = 40;

static Display *display;
static Window window;
static pid_t child;
static int input = -1;
static size_t picks_read;

static void print_what_it_said(void) {
    char *said = read_text("err");
    fprintf(stderr, "the viewer said: %s\n", said);
    free(said);
}

void keep_waiting(double since, const char *condition, const char *file, int line) {
    if (clock_seconds() - since > PATIENCE_SECONDS) {
        print_error("waited in vain for %s\n", condition);
        print_what_it_said();
        _fail(file, line);
    }
    usleep(POLL_MICROSECONDS);
}

/* A window may vanish between two requests about it. */
static int ignore_error(Display *from, XErrorEvent *error) {
    (void)from, (void)error;
    return 0;
}

int desktop_connect(void **state) {
    (void)state;
    if (!(display = XOpenDisplay(NULL)))
        return -1;
    XSetErrorHandler(ignore_error);
    XAutoRepeatOff(display); /* or a stalled xdotool would type a key twice */
    return setenv("trackmesh", PROGRAM, true);
}

int desktop_disconnect(void **state) {
    (void)state;
    return XCloseDisplay(display);
}

static bool fetch_title(Window of, char *title, size_t size) {
    char *name = NULL;
    if (!XFetchName(display, of, &name) || !name)
        return false;
    snprintf(title, size, "%s", name);
    XFree(name);
    return true;
}

/* The title names the track once a frame has been drawn. */
static bool find_window(void) {
    Window root, parent, *children = NULL;
    unsigned count = 0;
    char title[256];
    window = None;
    XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
    for (unsigned i = 0; i < count; i++)
        if (fetch_title(children[i], title, sizeof title) && strstr(title, "trackmesh - ") == title)
            window = children[i];
    XFree(children);
    return window != None;
}

void end_input(void) {
    if (input >= 0)
        close(input);
    input = -1;
}

int desktop_clear(void **state) {
    if (child > 0 && kill(child, SIGKILL) == 0)
        waitpid(child, NULL, 0);
    child = 0;
    end_input();
    XDeleteProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER);
    xdotool("mouseup 1 keyup shift keyup ctrl keyup Up keyup Down mousemove 0 0");
    WAIT_FOR(!find_window());
    return scratch_leave(state);
}

void desktop_set_dpi(int dpi) {
    char text[32];
    int length = snprintf(text, sizeof text, "Xft.dpi: %d\n", dpi);
    XChangeProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER, XA_STRING, 8,
                    PropModeReplace, (unsigned char *)text, length);
    XSync(display, False);
}

void launch(const char *script) {
    char line[512];
    int ends[2];
    snprintf(line, sizeof line, "exec >out 2>err; exec env %s", script);
    end_input();
    write_text("out", "");
    write_text("controls", "");
    require(pipe2(ends, O_CLOEXEC) == 0 && (child = fork()) >= 0);
    if (child == 0) {
        dup2(ends[0], STDIN_FILENO);
        execl("/bin/sh", "sh", "-c", line, NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[0]);
    input = ends[1];
    picks_read = 0;
}

void open_viewer(const char *arguments) {
    char script[256];
    snprintf(script, sizeof script, "\"$trackmesh\" --print-picks --list-controls controls %s",
             arguments);
    launch(script);
    WAIT_FOR(find_window() && find_control("scene").found &&
             !find_control("making the ground").found);
    XSetInputFocus(display, window, RevertToPointerRoot, CurrentTime);
    XSync(display, False);
}

void expect_exit(int expected) {
    int status = 0;
    WAIT_FOR(waitpid(child, &status, WNOHANG) == child);
    child = 0;
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected) {
        print_what_it_said();
        fail_msg("the viewer's wait status is %#x, not an exit with %d", status, expected);
    }
}

void end_by_signal(int number) {
    int status = 0;
    assert_int_equal(kill(child, number), 0);
    WAIT_FOR(waitpid(child, &status, WNOHANG) == child);
    child = 0;
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == number);
}

void send_input(const char *text) {
    assert_int_equal(write(input, text, strlen(text)), strlen(text));
}

void xdotool(const char *format, ...) {
    char line[512] = "xdotool ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + strlen(line), sizeof line - strlen(line), format, arguments);
    va_end(arguments);
    assert_int_equal(system(line), 0);
}

void hover(ui_point place) {
    xdotool("mousemove %.0f %.0f", place.x, place.y);
}

void click(ui_point place) {
    xdotool("mousemove %.0f %.0f mousedown 1 mouseup 1", place.x, place.y);
}

void drag(ui_point from, ui_point to) {
    xdotool("mousemove %.0f %.0f mousedown 1 mousemove %.0f %.0f mousemove %.0f %.0f mouseup 1",
            from.x, from.y, (from.x + to.x) / 2, (from.y + to.y) / 2, to.x, to.y);
}

static Atom atom(const char *name) {
    return XInternAtom(display, name, False);
}

static void send_message(const char *type, Atom first, long second, Atom third) {
    XEvent message = {.xclient = {.type = ClientMessage,
                                  .window = window,
                                  .message_type = atom(type),
                                  .format = 32,
                                  .data.l = {(long)first, second, (long)third}}};
    XSendEvent(display, window, False, NoEventMask, &message);
    XSync(display, False);
}

void press_close_button(void) {
    send_message("WM_PROTOCOLS", atom("WM_DELETE_WINDOW"), CurrentTime, None);
}

void set_window_mapped(bool mapped) {
    (mapped ? XMapWindow : XUnmapWindow)(display, window);
    XSync(display, False);
}

void set_keyboard_layout(const char *layout) {
    char line[64];
    snprintf(line, sizeof line, "setxkbmap %s", layout);
    assert_int_equal(system(line), 0);
}

/* Plays a file manager's part in the XDND protocol. */
void drop_file(const char *file) {
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    send_message("XdndEnter", source, DND_VERSION << 24, atom("text/uri-list"));
    send_message("XdndDrop", source, 0, CurrentTime);
    XEvent message;
    WAIT_FOR(XCheckTypedEvent(display, SelectionRequest, &message));
    XSelectionRequestEvent asked = message.xselectionrequest;
    char *path = realpath(file, NULL);
    char uri[512];
    require(path);
    int length = snprintf(uri, sizeof uri, "file://%s\r\n", path);
    free(path);
    XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                    (unsigned char *)uri, length);
    message.xselection = (XSelectionEvent){.type = SelectionNotify,
                                           .requestor = asked.requestor,
                                           .selection = asked.selection,
                                           .target = asked.target,
                                           .property = asked.property};
    XSendEvent(display, asked.requestor, False, NoEventMask, &message);
    XSync(display, False);
}

static bool read_pick(size_t number, trk_location *at) {
    enum { X, Y, HIT, PATH, S, D, Z, MARGIN, FIELDS };
    char *text = read_text("out");
    char *row = text;
    for (size_t i = 0; row && i < number; i++)
        if ((row = strchr(row, '\n')))
            row++;
    bool whole = row && strchr(row, '\n');
    double f[FIELDS] = {0};
    for (int i = 0; whole && row && i < FIELDS; i++)
        f[i] = strtod(strsep(&row, ","), NULL);
    *at = (trk_location){.x = f[X],
                         .y = f[Y],
                         .hit = f[HIT] == 1,
                         .s = f[S],
                         .d = f[D],
                         .z = f[Z],
                         .margin = f[MARGIN]};
    free(text);
    return whole;
}

trk_location pick(ui_point place) {
    trk_location at;
    click(place);
    picks_read++;
    WAIT_FOR(read_pick(picks_read, &at));
    return at;
}

/* The first of that name whose value holds `value`. */
static control find_control_with(const char *name, const char *value) {
    enum { PANEL, NAME, VALUE, X, Y, WIDTH, HEIGHT, STATE, FIELDS };
    control found = {0};
    char *text = read_text("controls");
    for (char *rest = text, *line; !found.found && (line = strsep(&rest, "\n")) && rest;) {
        char *f[FIELDS], full_name[512];
        for (int i = 0; i < FIELDS; i++)
            require((f[i] = strsep(&line, "\t")));
        snprintf(full_name, sizeof full_name, "%s/%s", f[PANEL], f[NAME]);
        if ((strcmp(name, f[NAME]) != 0 && strcmp(name, full_name) != 0) ||
            !strstr(f[VALUE], value))
            continue;
        found = (control){true,
                          strstr(f[STATE], "hovered"),
                          {strtod(f[X], NULL), strtod(f[Y], NULL), strtod(f[WIDTH], NULL),
                           strtod(f[HEIGHT], NULL)},
                          ""};
        snprintf(found.value, sizeof found.value, "%s", f[VALUE]);
    }
    free(text);
    return found;
}

control find_control(const char *name) {
    return find_control_with(name, "");
}

bool control_shows(const char *name, const char *value) {
    return find_control_with(name, value).found;
}

bool panel_says(const char *text) {
    return control_shows("text", text);
}

ui_rect control_place(const char *name) {
    control wanted;
    for (double since = clock_seconds(); !(wanted = find_control(name)).found;)
        keep_waiting(since, name, __FILE__, __LINE__);
    return wanted.place;
}

/* The list may be a frame old, so the mouse follows the control until it is known to be on it. */
ui_point hover_control(const char *name) {
    ui_point middle = {-1, -1};
    for (double since = clock_seconds(); middle.x < 0 || !find_control(name).hovered;) {
        ui_rect place = control_place(name);
        ui_point now = {place.x + place.width / 2, place.y + place.height / 2};
        if (now.x != middle.x || now.y != middle.y)
            hover(middle = now);
        keep_waiting(since, name, __FILE__, __LINE__);
    }
    return middle;
}

void press(const char *name) {
    click(hover_control(name));
}

void choose(const char *menu, const char *item) {
    char name[256];
    snprintf(name, sizeof name, "menu/%s", item);
    press(menu);
    press(name);
}

void type_into(const char *name, const char *text) {
    press(name);
    xdotool("key ctrl+a");
    xdotool("type --delay 0 -- '%s\r'", text);
}

bool title_has(const char *text) {
    char title[256];
    return fetch_title(window, title, sizeof title) && strstr(title, text);
}

static XImage *capture(ui_rect area) {
    XImage *image = XGetImage(display, window, (int)area.x, (int)area.y, (unsigned)area.width,
                              (unsigned)area.height, AllPlanes, ZPixmap);
    require(image);
    return image;
}

static bool is_like(unsigned long pixel, uint32_t rgb) {
    for (int shift = 0; shift < 24; shift += 8)
        if (abs((int)(pixel >> shift & 0xff) - (int)(rgb >> shift & 0xff)) > COLOUR_TOLERANCE)
            return false;
    return true;
}

patch find_colour(ui_rect area, uint32_t rgb) {
    XImage *image = capture(area);
    patch found = {0};
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            if (is_like(XGetPixel(image, x, y), rgb)) {
                found.count++;
                found.centre.x += (area.x + x - found.centre.x) / (double)found.count;
                found.centre.y += (area.y + y - found.centre.y) / (double)found.count;
            }
        }
    }
    XDestroyImage(image);
    return found;
}

uint64_t fingerprint(ui_rect area) {
    XImage *image = capture(area);
    uint64_t hash = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            hash = hash * 1000003 + (XGetPixel(image, x, y) & 0xffffff);
    XDestroyImage(image);
    return hash;
}

static double processor_seconds(void) {
    clockid_t clock;
    struct timespec used;
    require(clock_getcpuclockid(child, &clock) == 0 && clock_gettime(clock, &used) == 0);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

double processor_share(void) {
    static const double INTERVAL = 0.5;
    double before = processor_seconds();
    usleep((useconds_t)(INTERVAL * 1e6));
    return (processor_seconds() - before) / INTERVAL;
}

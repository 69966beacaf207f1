/* Streams a changing track into a GLFW window: stream_track [FRAMES]
 * One knot moves in every frame, and only the chunks that it changes are written to the GPU. */
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <trackmesh/trackmesh.h>

enum { KNOTS = 24, SLOTS = 64 /* more than this track has chunks */, WINDOW_SIZE = 640 };

static const char *const shaders[] = {
    "#version 330 core\n"
    "layout(location = 0) in vec3 position; layout(location = 1) in float u;\n"
    "uniform vec2 origin; out float across;\n"
    "void main() { across = u; gl_Position = vec4((origin + position.xy) / 130.0, 0, 1); }",
    "#version 330 core\n"
    "in float across; out vec4 colour;\n"
    "void main() { colour = vec4(vec3(abs(across - 0.5) > 0.4 ? 1.0 : 0.4), 1); }"};

static trk_knot ring_knot(int index, double radius) {
    double angle = 2 * acos(-1) * index / KNOTS;
    return (trk_knot){.position = {radius * cos(angle), radius * sin(angle), 0},
                      .width_left = 5,
                      .width_right = 5};
}

/* Returns the location of the uniform `origin`. */
static GLint set_up_drawing(const trk_mesh_info *info) {
    GLuint program = glCreateProgram(), array, buffer;
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, &shaders[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(sizeof(trk_vertex) * SLOTS * info->slot_vertices),
                 NULL, GL_DYNAMIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(trk_vertex), NULL);
    glVertexAttribPointer(1, 1, GL_FLOAT, GL_FALSE, sizeof(trk_vertex),
                          (void *)offsetof(trk_vertex, u)); /* NOLINT(performance-no-int-to-ptr) */
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    return glGetUniformLocation(program, "origin");
}

/* A ribbon's vertices are in the order of a triangle strip, so it needs no indices. */
static void draw(const trk_mesh *mesh, GLint origin) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    trk_chunk chunk;
    glClear(GL_COLOR_BUFFER_BIT);
    for (uint32_t id = info.first_chunk; trk_mesh_chunk(mesh, id, &chunk); id = chunk.next) {
        glUniform2f(origin, (float)chunk.origin.x, (float)chunk.origin.y);
        glDrawArrays(GL_TRIANGLE_STRIP, (GLint)(id * info.slot_vertices),
                     (GLsizei)chunk.vertex_count);
    }
}

static bool animate(GLFWwindow *window, trk_path *path, trk_mesh *mesh, long frames,
                    trk_error *error) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    GLint origin = set_up_drawing(&info);
    uint64_t revisions[SLOTS] = {0}; /* what each slot of the buffer holds */
    trk_target target = {.slot_count = SLOTS, .revisions = revisions, .mapped = true};
    for (long frame = 0; frame != frames && !glfwWindowShouldClose(window); frame++) {
        trk_knot moved = ring_knot(0, 100 + 15 * sin(2 * glfwGetTime()));
        if (!trk_path_splice(path, 0, 1, &moved, 1, error))
            return false;
        target.vertices = glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
        bool updated = target.vertices && trk_mesh_update_and_emit(mesh, &target, error);
        glUnmapBuffer(GL_ARRAY_BUFFER);
        if (!updated)
            return false;
        draw(mesh, origin);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    return glGetError() == GL_NO_ERROR;
}

static GLFWwindow *open_window(void) {
    if (!glfwInit())
        return NULL;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    GLFWwindow *window = glfwCreateWindow(WINDOW_SIZE, WINDOW_SIZE, "stream_track", NULL, NULL);
    glfwMakeContextCurrent(window);
    return window;
}

int main(int argc, char **argv) {
    trk_knot knots[KNOTS];
    for (int i = 0; i < KNOTS; i++)
        knots[i] = ring_knot(i, 100);
    const trk_path_desc ring = {.knots = knots, .knot_count = KNOTS, .closed = true};
    trk_error error = {.message = "OpenGL 3.3 failed, or there is no display"};
    trk_path *path = trk_path_create(&ring, &error);
    trk_mesh *mesh =
        path ? trk_mesh_create(path, &(trk_mesh_desc){.subdivisions = 32}, &error) : NULL;
    GLFWwindow *window = mesh ? open_window() : NULL;
    long frames = argc > 1 ? strtol(argv[1], NULL, 10) : -1;
    bool done = window && animate(window, path, mesh, frames, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    glfwTerminate();
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
    return !done;
}

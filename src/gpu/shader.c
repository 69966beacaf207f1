/* Compiling and linking GLSL. */
#include "gpu/shader.h"

#include "base/array.h"
#include "base/fail.h"
#include "gpu/shader_files.h"

static const char *find_text(const char *name, trk_error *error) {
    for (const gpu_shader_file *file = gpu_shader_files; file->name; file++)
        if (strcmp(file->name, name) == 0)
            return file->text;
    set_error(error, TRK_ERROR_INPUT, "there is no shader named %s", name);
    return NULL;
}

static bool fail_with_log(trk_error *error, const char *verb, const char *name, char *log) {
    for (char *end = strchr(log, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
    return FAIL(error, TRK_ERROR_SYSTEM, "cannot %s the shader %s: %s", verb, name, log);
}

static bool attach_stage(GLuint program, GLenum stage, const char *name,
                         const gpu_program_desc *desc, trk_error *error) {
    if (!name)
        return true;
    const char *text = find_text(name, error);
    const char *common = desc->common ? find_text(desc->common, error) : "";
    bool has_more = stage == GL_FRAGMENT_SHADER && desc->fragment_common;
    const char *more = has_more ? find_text(desc->fragment_common, error) : "";
    if (!text || !common || !more)
        return false;

    size_t version_length = strcspn(text, "\n");
    const char *defines = desc->defines ? desc->defines : "";
    const char *parts[] = {text,   "\n", defines,     "\n",
                           common, more, "\n#line 1", text + version_length};
    const GLint lengths[COUNT_OF(parts)] = {(GLint)version_length, -1, -1, -1, -1, -1, -1, -1};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(parts), parts, lengths);
    glCompileShader(shader);

    GLint compiled = GL_FALSE;
    char log[TRK_MESSAGE_SIZE] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader); /* it now goes with the program */
    return compiled || fail_with_log(error, "compile", name, log);
}

static bool link_program(GLuint program, const gpu_program_desc *desc, trk_error *error) {
    if (desc->feedback_count)
        glTransformFeedbackVaryings(program, desc->feedback_count, desc->feedback,
                                    GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);

    GLint linked = GL_FALSE;
    char log[TRK_MESSAGE_SIZE] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || fail_with_log(error, "link", desc->vertex ? desc->vertex : desc->compute, log);
}

GLuint gpu_program_build(const gpu_program_desc *desc, trk_error *error) {
    GLuint program = glCreateProgram();
    if (attach_stage(program, GL_VERTEX_SHADER, desc->vertex, desc, error) &&
        attach_stage(program, GL_GEOMETRY_SHADER, desc->geometry, desc, error) &&
        attach_stage(program, GL_FRAGMENT_SHADER, desc->fragment, desc, error) &&
        attach_stage(program, GL_COMPUTE_SHADER, desc->compute, desc, error) &&
        link_program(program, desc, error))
        return program;
    glDeleteProgram(program);
    return 0;
}

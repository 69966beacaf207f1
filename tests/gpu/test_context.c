/* Headless contexts, the driver's errors, and building shaders. */
#include "gpu/fixture.h"
#include "gpu/shader.h"

static void a_device_can_be_chosen_by_its_number(void **state) {
    (void)state;
    unsigned count = gpu_headless_device_count();
    require(count > 0);
    gpu_headless_desc desc = {.choose_device = true, .device = count - 1}; /* Mesa's software */
    succeed(gpu_headless_open(&context, &desc, &last_error));
    assert_true(context.driver.software);
    gpu_headless_close(&context);

    desc.device = count;
    assert_false(gpu_headless_open(&context, &desc, &last_error));
    assert_int_equal(last_error.status, TRK_ERROR_INPUT);
    assert_contains(last_error.message, "there is no device");
    gpu_headless_close(&context);
}

static void a_device_number_is_a_whole_number(void **state) {
    (void)state;
    gpu_headless_desc desc = {0};
    const char *const wrong[] = {"", "gpu", "1.5", "-1", "4294967296"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_false(gpu_headless_choose(&desc, wrong[i], NULL));
    assert_true(gpu_headless_choose(&desc, NULL, NULL));
    assert_false(desc.choose_device);
    assert_true(gpu_headless_choose(&desc, "3", NULL));
    assert_true(desc.choose_device && desc.device == 3);
}

static void an_error_is_reported_once_with_the_drivers_explanation(void **state) {
    (void)state;
    glBindBuffer(GL_TEXTURE_2D, 0);
    assert_false(gpu_driver_check(&context.driver, "testing", &last_error));
    assert_contains(last_error.message, "OpenGL failed while testing: GL_INVALID_ENUM");
    assert_contains(last_error.message, "glBindBuffer");
    assert_true(gpu_driver_check(&context.driver, "testing", NULL));
}

static void a_shader_that_cannot_be_built_is_named(void **state) {
    (void)state;
    assert_false(gpu_program_build(&(gpu_program_desc){.vertex = "absent.vert"}, &last_error));
    assert_contains(last_error.message, "absent.vert");

    gpu_program_desc desc = {.vertex = "probe.vert", .defines = "#error on purpose"};
    assert_false(gpu_program_build(&desc, &last_error));
    assert_contains(last_error.message, "cannot compile the shader probe.vert");
    assert_contains(last_error.message, "on purpose");

    desc = (gpu_program_desc){
        .vertex = "probe.vert", .feedback = (const char *[]){"absent"}, .feedback_count = 1};
    assert_false(gpu_program_build(&desc, &last_error));
    assert_contains(last_error.message, "cannot link the shader probe.vert");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_can_be_chosen_by_its_number),
        cmocka_unit_test(a_device_number_is_a_whole_number),
        cmocka_unit_test_setup_teardown(an_error_is_reported_once_with_the_drivers_explanation,
                                        open_context, close_context),
        cmocka_unit_test_setup_teardown(a_shader_that_cannot_be_built_is_named, open_context,
                                        close_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

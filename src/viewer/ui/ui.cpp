/* Dear ImGui's context, style and input. Its GLFW back end is not used, because that polls once a
 * frame and so loses quick clicks and keys. */
#include <GLFW/glfw3.h>
#include <cmath>
#include <initializer_list>

#include "viewer/ui/internal.hpp"
#include "viewer/ui/versions.hpp"

using namespace ui;

namespace {

constexpr float FONT_SIZE = 15;

void set_colours(ImGuiStyle &style) {
    auto set = [&](ui_colour colour, std::initializer_list<ImGuiCol> parts) {
        for (ImGuiCol part : parts)
            style.Colors[part] = unpacked(colour);
    };
    set(UI_TEXT, {ImGuiCol_Text});
    set(UI_PANEL, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg});
    set(UI_WELL, {ImGuiCol_ChildBg});
    set(UI_RULE, {ImGuiCol_Border, ImGuiCol_Separator});
    set(UI_ACCENT, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
    set(CONTROL, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_TitleBg,
                  ImGuiCol_TitleBgActive});
    set(HOVERED, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                  ImGuiCol_HeaderHovered});
    set(LIT, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab});
}

void set_sizes(ImGuiStyle &style) {
    style.WindowPadding = {10, 8};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ChildRounding = ROUNDING;
    style.ScrollbarSize = 10;
    style.WindowMinSize = {1, 1};
    style.DisabledAlpha = 0.4F;
}

} // namespace

void ui_open(void) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; /* a still window is not redrawn */
    io.ConfigDragClickToInputText = true;
    connect_keys_and_clipboard();
    ImGui_ImplOpenGL3_Init("#version 330 core");
    set_colours(ImGui::GetStyle());
    set_sizes(ImGui::GetStyle());
}

void ui_close(void) {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

void ui_begin_frame(const event *input, ui_rect area, double scale) {
    ImGuiIO &io = ImGui::GetIO();
    prepare_font(FONT_SIZE, static_cast<float>(scale));
    io.DisplaySize = vec(area.width, area.height);
    io.DeltaTime = static_cast<float>(std::fmax(glfwGetTime() - ImGui::GetTime(), 1e-6));
    feed(*input);
    ImGui::NewFrame();
}

void ui_end_frame(void) {
    ImGui::Render();
}

void ui_draw_frame(void) {
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool ui_wants_mouse(void) {
    return ImGui::GetIO().WantCaptureMouse;
}

bool ui_wants_keys(void) {
    return ImGui::GetIO().WantCaptureKeyboard;
}

bool ui_is_busy(void) {
    return ImGui::IsAnyItemActive();
}

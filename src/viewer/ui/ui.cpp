/* Dear ImGui's context, style and input. Its GLFW back end is not used, because that polls once a
 * frame and so loses quick clicks and keys. */
#include <GLFW/glfw3.h>
#include <cmath>
#include <imgui_internal.h>
#include <initializer_list>

#include "viewer/ui/internal.hpp"
#include "viewer/ui/versions.hpp"

using namespace ui;

namespace {

constexpr float FONT_SIZE = 15;

bool lists;
ImGuiTextBuffer listing;

void list_field(const char *text) {
    for (; *text; text++)
        listing.appendf("%c", *text == '\t' || *text == '\n' ? ' ' : *text);
    listing.append("\t");
}

void list_line(const char *name, const char *value, ImRect place, bool clipped) {
    const ImGuiWindow &panel = *ImGui::GetCurrentContext()->CurrentWindow->RootWindow;
    list_field(panel.IsFallbackWindow                 ? "window"
               : panel.Flags & ImGuiWindowFlags_Popup ? "menu"
                                                      : panel.Name);
    list_field(name);
    list_field(value);
    const ImGuiIO &io = ImGui::GetIO();
    for (float points : {place.Min.x, place.Min.y, place.GetWidth(), place.GetHeight()})
        listing.appendf("%ld\t", std::lround(points * io.DisplayFramebufferScale.x));
    bool hovered = place.Contains(io.MousePos);
    listing.appendf("%s%s%s\n", hovered ? "hovered" : "", hovered && clipped ? " " : "",
                    clipped ? "clipped" : "");
}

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

void ui::list_control(const char *name, const char *value, float text_width) {
    if (!lists || !ImGui::IsItemVisible())
        return;
    const ImRect &sight = ImGui::GetCurrentWindow()->ClipRect;
    ImRect place(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    bool clipped = place.Max.x > sight.Max.x + 1 || text_width > place.GetWidth();
    place.ClipWithFull(sight);
    list_line(name + (name[0] == '#'), value, place, clipped);
}

void ui_list_place(const char *name, ui_rect place) {
    if (lists)
        list_line(name, "",
                  {vec(place.x, place.y), vec(place.x + place.width, place.y + place.height)},
                  false);
}

void ui_start_listing(void) {
    lists = true;
}

const char *ui_listing(void) {
    return listing.c_str();
}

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
    listing.clear();
    ImGui::DestroyContext();
}

void ui_begin_frame(const event *input, ui_rect area, double scale) {
    ImGuiIO &io = ImGui::GetIO();
    prepare_font(FONT_SIZE, static_cast<float>(scale));
    io.DisplaySize = vec(area.width, area.height);
    io.DeltaTime = static_cast<float>(std::fmax(glfwGetTime() - ImGui::GetTime(), 1e-6));
    feed(*input);
    listing.clear();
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

bool ui_is_typing(void) {
    return ImGui::GetIO().WantTextInput;
}

bool ui_is_busy(void) {
    return ImGui::IsAnyItemActive();
}

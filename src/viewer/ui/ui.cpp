/* Dear ImGui's context, style and input. Its GLFW back end is not used, because that polls once a
 * frame and so loses quick clicks and keys. */
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>
#include <cmath>
#include <cstring>
#include <initializer_list>
#include <unistd.h>

#include "viewer/ui/internal.hpp"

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

/* Glyphs are made at their size in pixels, and drawn at their size in points. */
void make_font(ImGuiIO &io, float scale) {
    /* Latin, Greek, Cyrillic and punctuation, for the names of files and paths. */
    static const ImWchar characters[] = {0x20, 0x17f, 0x370, 0x4ff, 0x2010, 0x2026, 0};
    ImFontAtlas &fonts = *io.Fonts;
    ImFontConfig font;
    font.RasterizerMultiply = 1.2F; /* light text on dark looks thinner than it is */
    font.SizePixels = std::round(FONT_SIZE * scale);
    io.FontGlobalScale = 1 / scale;
    fonts.Clear();
    if (access(FONT_FILE, R_OK) == 0)
        fonts.AddFontFromFileTTF(FONT_FILE, font.SizePixels, &font, characters);
    else
        fonts.AddFontDefault(&font);
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    ImGui_ImplOpenGL3_CreateDeviceObjects();
}

void feed(ImGuiIO &io, const event &input) {
    io.MousePos = input.inside || io.MouseDown[0] ? vec(input.cursor) : ImVec2(-FLT_MAX, -FLT_MAX);
    io.KeyCtrl = (input.modifiers & GLFW_MOD_CONTROL) != 0;
    io.KeyShift = (input.modifiers & GLFW_MOD_SHIFT) != 0;
    io.KeyAlt = (input.modifiers & GLFW_MOD_ALT) != 0;
    io.MouseWheel = static_cast<float>(input.scroll);
    std::memset(io.KeysDown, 0, sizeof io.KeysDown);
    if (input.kind == EVENT_PRESS || input.kind == EVENT_RELEASE)
        io.MouseDown[input.code] = input.kind == EVENT_PRESS;
    else if (input.kind == EVENT_KEY && input.code >= 0)
        io.KeysDown[input.code] = true;
    else if (input.kind == EVENT_TEXT)
        io.AddInputCharacter(static_cast<unsigned>(input.code));
}

} // namespace

void ui_open(void) {
    static const int keys[][2] = {{ImGuiKey_Tab, GLFW_KEY_TAB},
                                  {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
                                  {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
                                  {ImGuiKey_Home, GLFW_KEY_HOME},
                                  {ImGuiKey_End, GLFW_KEY_END},
                                  {ImGuiKey_Delete, GLFW_KEY_DELETE},
                                  {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
                                  {ImGuiKey_Enter, GLFW_KEY_ENTER},
                                  {ImGuiKey_KeyPadEnter, GLFW_KEY_KP_ENTER},
                                  {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
                                  {ImGuiKey_A, GLFW_KEY_A},
                                  {ImGuiKey_C, GLFW_KEY_C},
                                  {ImGuiKey_V, GLFW_KEY_V},
                                  {ImGuiKey_X, GLFW_KEY_X},
                                  {ImGuiKey_Z, GLFW_KEY_Z}};
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    for (const auto &key : keys)
        io.KeyMap[key[0]] = key[1];
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; /* a still window is not redrawn */
    io.ConfigDragClickToInputText = true;
    io.GetClipboardTextFn = [](void *) { return glfwGetClipboardString(nullptr); };
    io.SetClipboardTextFn = [](void *, const char *text) { glfwSetClipboardString(nullptr, text); };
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
    if (!io.Fonts->IsBuilt() || io.DisplayFramebufferScale.x != static_cast<float>(scale))
        make_font(io, static_cast<float>(scale));
    io.DisplayFramebufferScale = vec(scale, scale);
    io.DisplaySize = vec(area.width, area.height);
    io.DeltaTime = static_cast<float>(std::fmax(glfwGetTime() - ImGui::GetTime(), 1e-6));
    feed(io, *input);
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

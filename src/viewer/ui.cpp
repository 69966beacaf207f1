/* Dear ImGui behind ui.h. Its GLFW back end is not used, because that polls once a frame and so
 * loses quick clicks and keys. */
#include "viewer/ui.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <imgui.h>
#include <imgui_internal.h>
#include <initializer_list>
#include <unistd.h>

namespace {

constexpr float FONT_SIZE = 15;
constexpr float LABEL_WIDTH = 108;
constexpr float ROUNDING = 5;
constexpr ui_colour CONTROL = 0x2b323dff, HOVERED = 0x3a4452ff, LIT = 0x2f6fc0ff;

ImVec2 vec(double x, double y) {
    return {static_cast<float>(x), static_cast<float>(y)};
}

ImVec2 vec(ui_point point) {
    return vec(point.x, point.y);
}

ImU32 packed(ui_colour colour) {
    return IM_COL32(colour >> 24, colour >> 16 & 0xff, colour >> 8 & 0xff, colour & 0xff);
}

ImVec4 unpacked(ui_colour colour) {
    return ImGui::ColorConvertU32ToFloat4(packed(colour));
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

/* Starts a row. The widget that follows is named "" and is followed by ImGui::PopID. */
void begin_row(const char *label) {
    ImGui::PushID(label);
    if (label[0] != '#') {
        ImGui::AlignTextToFramePadding();
        ImGui::TextColored(unpacked(UI_DIM), "%s", label);
        ImGui::SameLine(LABEL_WIDTH);
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
}

ImDrawList *paint_list() {
    bool in_panel = ImGui::GetCurrentContext()->CurrentWindowStack.Size > 1;
    return in_panel ? ImGui::GetWindowDrawList() : ImGui::GetBackgroundDrawList();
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

void ui_begin_panel(const char *id, ui_rect place, bool scrolls) {
    ImGui::SetNextWindowPos(vec(place.x, place.y));
    ImGui::SetNextWindowSize(vec(place.width, place.height));
    ImGui::Begin(
        id, nullptr,
        ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
            ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBringToFrontOnFocus |
            (scrolls ? 0 : ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse));
}

void ui_begin_card(const char *id, ui_point corner, double width, bool solid) {
    ImGui::SetNextWindowPos(vec(corner));
    ImGui::SetNextWindowSize(vec(width, 0));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ROUNDING);
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing | (solid ? 0 : ImGuiWindowFlags_NoInputs));
    ImGui::PopStyleVar();
}

void ui_end_panel(void) {
    ImGui::End();
}

/* Not one of ImGui's modal windows, which fade in over frames that a still window does not draw.
 * A sheet under it takes the clicks instead. */
void ui_begin_dialog(const char *title, double width) {
    ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(size);
    ImGui::SetNextWindowBgAlpha(0.6F);
    ImGui::Begin("sheet", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    bool buried = ImGui::IsWindowFocused();
    ImGui::End();

    if (buried)
        ImGui::SetNextWindowFocus();
    ImGui::SetNextWindowPos(vec(size.x / 2, size.y / 2), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(vec(std::fmin(width, size.x), 0));
    ImGui::SetNextWindowSizeConstraints({0, 0}, size);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ROUNDING);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, vec(16, 12));
    ImGui::Begin(title, nullptr,
                 ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoScrollbar |
                     ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(2);
}

void ui_end_dialog(void) {
    ImGui::End();
}

void ui_begin_list(const char *id, double height) {
    ImGui::BeginChild(id, vec(0, height), true);
}

void ui_end_list(void) {
    ImGui::EndChild();
}

bool ui_begin_menu(const char *label, const char *chosen, double width) {
    begin_row(label);
    if (width > 0)
        ImGui::SetNextItemWidth(static_cast<float>(width));
    bool open = ImGui::BeginCombo("", chosen, ImGuiComboFlags_HeightLarge);
    if (!open)
        ImGui::PopID();
    return open;
}

void ui_end_menu(void) {
    ImGui::EndCombo();
    ImGui::PopID();
}

void ui_begin_columns(int count) {
    ImGui::Columns(count, nullptr, false);
}

void ui_next_column(void) {
    ImGui::NextColumn();
}

void ui_end_columns(void) {
    ImGui::Columns(1);
}

void ui_begin_disabled(bool disabled) {
    ImGui::BeginDisabled(disabled);
}

void ui_end_disabled(void) {
    ImGui::EndDisabled();
}

bool ui_section(const char *title, bool starts_open) {
    ImGui::Spacing();
    return ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

void ui_beside(double gap) {
    ImGui::SameLine(0, static_cast<float>(gap));
}

void ui_space(void) {
    ImGui::Spacing();
}

void ui_text(ui_colour colour, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ImGui::PushStyleColor(ImGuiCol_Text, packed(colour));
    ImGui::TextWrappedV(format, arguments);
    ImGui::PopStyleColor();
    va_end(arguments);
}

void ui_value(const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ImGui::TextColored(unpacked(UI_DIM), "%s", label);
    ImGui::SameLine(LABEL_WIDTH);
    ImGui::TextWrappedV(format, arguments);
    va_end(arguments);
}

void ui_tooltip(const char *text) {
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsItemActive())
        ImGui::SetTooltip("%s", text);
}

bool ui_button(const char *label, bool lit) {
    ImGui::PushStyleColor(ImGuiCol_Button, packed(lit ? LIT : CONTROL));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, packed(lit ? LIT : HOVERED));
    bool pressed = ImGui::Button(label);
    ImGui::PopStyleColor(2);
    return pressed;
}

bool ui_checkbox(const char *label, bool *value) {
    return ImGui::Checkbox(label, value);
}

/* The text may be the user's, so it is kept out of the label, where "##" has a meaning. */
bool ui_item(const char *text, ui_colour colour, bool selected) {
    ImGui::PushID(text);
    bool pressed = ImGui::Selectable("", selected);
    ImGui::SameLine(0, 0);
    ImGui::TextColored(unpacked(colour), "%s", text);
    ImGui::PopID();
    return pressed;
}

bool ui_slider(const char *label, double *value, double min, double max, bool logarithmic,
               const char *format) {
    begin_row(label);
    bool changed =
        ImGui::SliderScalar("", ImGuiDataType_Double, value, &min, &max, format,
                            ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat |
                                (logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
    ImGui::PopID();
    return changed;
}

bool ui_number(const char *label, double *value, double per_point, double min, double max,
               const char *format) {
    begin_row(label);
    bool changed = ImGui::DragScalar("", ImGuiDataType_Double, value, static_cast<float>(per_point),
                                     &min, &max, format, ImGuiSliderFlags_AlwaysClamp);
    ImGui::PopID();
    return changed;
}

bool ui_text_box(const char *label, char *text, size_t size, bool focus) {
    begin_row(label);
    if (focus)
        ImGui::SetKeyboardFocusHere();
    bool entered = ImGui::InputText(
        "", text, size, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopID();
    return entered;
}

ui_canvas ui_add_canvas(const char *id, double share, double height) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ImVec2 room = ImGui::GetContentRegionAvail();
    ImVec2 size = vec(std::fmax(room.x * share, 1), std::fmax(height > 0 ? height : room.y, 1));
    ImGui::InvisibleButton(id, size);
    ImVec2 cursor = ImGui::GetMousePos();
    return {{corner.x, corner.y, size.x, size.y},
            {cursor.x, cursor.y},
            ImGui::IsItemHovered(),
            ImGui::IsItemActive()};
}

void ui_paint_line(ui_point a, ui_point b, ui_colour colour, double thickness) {
    paint_list()->AddLine(vec(a), vec(b), packed(colour), static_cast<float>(thickness));
}

void ui_paint_disc(ui_point centre, double radius, ui_colour colour) {
    paint_list()->AddCircleFilled(vec(centre), static_cast<float>(radius), packed(colour));
}

void ui_paint_ring(ui_point centre, double radius, ui_colour colour, double thickness) {
    paint_list()->AddCircle(vec(centre), static_cast<float>(radius), packed(colour), 0,
                            static_cast<float>(thickness));
}

void ui_paint_rect(ui_rect place, ui_colour colour, double rounding) {
    paint_list()->AddRectFilled(vec(place.x, place.y),
                                vec(place.x + place.width, place.y + place.height), packed(colour),
                                static_cast<float>(rounding));
}

void ui_paint_text(ui_point top, double align, ui_colour colour, const char *text) {
    paint_list()->AddText(vec(top.x - align * ui_text_size(text).x, top.y), packed(colour), text);
}

ui_point ui_text_size(const char *text) {
    ImVec2 size = ImGui::CalcTextSize(text);
    return {size.x, size.y};
}

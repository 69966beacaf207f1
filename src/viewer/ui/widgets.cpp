/* Panels, and the widgets in them. */
#include <cmath>

#include "viewer/ui/internal.hpp"

using namespace ui;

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

void ui_open_next_section(void) {
    ImGui::SetNextItemOpen(true);
}

void ui_push_id(size_t id) {
    ImGui::PushID(static_cast<int>(id));
}

void ui_pop_id(void) {
    ImGui::PopID();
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

bool ui_tick_item(const char *text, bool ticked) {
    ImGui::PushID(text);
    bool pressed = ImGui::Checkbox("", &ticked);
    ImGui::SameLine();
    ImGui::TextUnformatted(text);
    pressed |= ImGui::IsItemClicked();
    ImGui::PopID();
    return pressed;
}

bool ui_choose(const char *label, const char *const *names, size_t offered, int *index) {
    int before = *index;
    if (ui_begin_menu(label, names[before], 0)) {
        for (int i = 0; i < static_cast<int>(offered); i++)
            if (ui_item(names[i], UI_TEXT, i == before))
                *index = i;
        ui_end_menu();
    }
    return *index != before;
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
    if (focus) {
        ImGui::SetWindowFocus();
        ImGui::SetKeyboardFocusHere();
    }
    bool entered = ImGui::InputText(
        "", text, size, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopID();
    return entered;
}

void ui_progress(double share) {
    bool known = !std::isnan(share);
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, packed(LIT));
    ImGui::ProgressBar(known ? static_cast<float>(share) : 0, {-FLT_MIN, 0}, known ? nullptr : "");
    ImGui::PopStyleColor();
}

ui_canvas ui_add_canvas(const char *id, double share, double height) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ImVec2 room = ImGui::GetContentRegionAvail();
    ImVec2 size = vec(std::fmax(room.x * share, 1), std::fmax(height > 0 ? height : room.y, 1));
    bool released = ImGui::InvisibleButton(id, size,
                                           ImGuiButtonFlags_MouseButtonLeft |
                                               ImGuiButtonFlags_MouseButtonRight |
                                               ImGuiButtonFlags_MouseButtonMiddle);
    const ImGuiIO &io = ImGui::GetIO();
    bool hovered = ImGui::IsItemHovered();
    bool active = ImGui::IsItemActive();
    return {{corner.x, corner.y, size.x, size.y},
            {io.MousePos.x, io.MousePos.y},
            hovered,
            active && io.MouseDown[0],
            released && ImGui::IsMouseReleased(0),
            hovered ? io.MouseWheel : 0,
            active && !io.MouseDown[0] ? io.MouseDelta.x : 0};
}

void ui_scroll_to(double y) {
    ImGui::SetScrollY(static_cast<float>(std::fmax(y - ImGui::GetWindowHeight() / 2, 0)));
}

ui_rect ui_visible_area(void) {
    ImVec2 corner = ImGui::GetWindowPos();
    ImVec2 size = ImGui::GetWindowSize();
    return {corner.x, corner.y, size.x, size.y};
}

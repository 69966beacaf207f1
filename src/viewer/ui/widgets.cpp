/* Panels, and the widgets in them. */
#include <cmath>
#include <cstring>
#include <imgui_internal.h>

#include "viewer/ui/internal.hpp"

using namespace ui;

namespace {

constexpr float ROW_GAP = 4;

/* The row that ui_share_row began. */
struct {
    int count, used;
    float left, width;
} shared_row;

/* Moves to the next place in that row and returns its width, or else 0. */
float take_place() {
    if (shared_row.used == shared_row.count)
        return 0;
    if (shared_row.used > 0)
        ImGui::SameLine();
    ImGui::SetCursorPosX(shared_row.left +
                         static_cast<float>(shared_row.used++) * (shared_row.width + ROW_GAP));
    return shared_row.width;
}

float width_of(const char *text) {
    return ImGui::CalcTextSize(text).x;
}

/* The widget between these two is named "". */
void begin_labelled(const char *label) {
    float width = take_place();
    ImGui::PushID(label);
    if (label[0] != '#') {
        ImGui::AlignTextToFramePadding();
        ImGui::TextColored(unpacked(UI_DIM), "%s", label);
        ImGui::SameLine(LABEL_WIDTH);
    }
    ImGui::SetNextItemWidth(width > 0 ? width : -FLT_MIN);
}

void end_labelled(const char *label, const char *value, float text_width) {
    bool label_fits =
        label[0] == '#' || width_of(label) + ImGui::GetStyle().WindowPadding.x <= LABEL_WIDTH;
    list_control(label, value, label_fits ? text_width : FLT_MAX);
    ImGui::PopID();
}

void end_number(const char *label, const char *format, double value) {
    char text[64];
    ImGui::DataTypeFormatString(text, sizeof text, ImGuiDataType_Double, &value, format);
    end_labelled(label, text, width_of(text));
}

} // namespace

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

void ui_begin_page(size_t id) {
    ImGui::Separator();
    ImGui::PushStyleColor(ImGuiCol_ChildBg, 0U);
    ImGui::BeginChild(static_cast<ImGuiID>(id + 1));
    ImGui::PopStyleColor();
}

void ui_end_list(void) {
    ImGui::EndChild();
}

bool ui_begin_menu(const char *label, const char *chosen, double width) {
    begin_labelled(label);
    if (width > 0)
        ImGui::SetNextItemWidth(static_cast<float>(width));
    float room =
        ImGui::CalcItemWidth() - ImGui::GetFrameHeight() - ImGui::GetStyle().FramePadding.x;
    if (ImGui::BeginCombo("", ui_shorten(chosen, room).text, ImGuiComboFlags_HeightLarge))
        return true;
    end_labelled(label, chosen, 0);
    return false;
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
    bool open = ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    const char *identity = std::strstr(title, "###"); /* what stays as the rest changes */
    list_control(identity ? identity + 3 : title, open ? "open" : "folded");
    return open;
}

void ui_heading(const char *title) {
    ImGui::Spacing();
    ImGui::Separator();
    ui_text(UI_ACCENT, "%s", title);
}

void ui_share_row(int count) {
    float room = ImGui::GetContentRegionAvail().x + ROW_GAP;
    shared_row = {count, 0, ImGui::GetCursorPosX(), room / static_cast<float>(count) - ROW_GAP};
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
    ImGuiTextBuffer text;
    text.appendfv(format, arguments);
    va_end(arguments);
    ImGui::PushStyleColor(ImGuiCol_Text, packed(colour));
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
    list_control("text", text.c_str());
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
    constexpr float MAX_WIDTH = 380;
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(MAX_WIDTH);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool ui_button(const char *label, bool lit) {
    ImGui::PushStyleColor(ImGuiCol_Button, packed(lit ? LIT : CONTROL));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, packed(lit ? LIT : HOVERED));
    float width = take_place();
    ImVec2 padding = ImGui::GetStyle().FramePadding;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {width > 0 ? 0 : padding.x, padding.y});
    bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    list_control(label, lit ? "on" : "", width_of(label));
    return pressed;
}

bool ui_checkbox(const char *label, bool *value) {
    float width = take_place();
    bool changed = ImGui::Checkbox(label, value);
    bool fits = width == 0 || ImGui::GetItemRectSize().x <= width + ROW_GAP;
    list_control(label, *value ? "on" : "", fits ? 0 : FLT_MAX);
    return changed;
}

/* The text may be the user's, so it is kept out of the label, where "##" has a meaning. */
bool ui_item(const char *text, ui_colour colour, bool selected) {
    constexpr float MENU_WIDTH =
        420; /* at most: a menu grows with its items, and a list does not */
    bool in_menu = ImGui::GetCurrentWindow()->Flags & ImGuiWindowFlags_Popup;
    float room = in_menu ? MENU_WIDTH : ImGui::GetContentRegionAvail().x;
    ImVec2 corner = ImGui::GetCursorPos();
    ImGui::PushID(text);
    ImGui::PushStyleColor(ImGuiCol_Header, packed(LIT));
    ImGui::PushStyleColor(ImGuiCol_HeaderHovered, packed(selected ? LIT : HOVERED));
    bool pressed =
        ImGui::Selectable("", selected, 0, {0, ImGui::CalcTextSize(text, nullptr, false, room).y});
    ImGui::PopStyleColor(2);
    list_control(text, selected ? "on" : "");
    ImGui::SetCursorPos(corner);
    ImGui::PushTextWrapPos(corner.x + room);
    ImGui::TextColored(unpacked(colour), "%s", text);
    ImGui::PopTextWrapPos();
    ImGui::PopID();
    return pressed;
}

bool ui_tick_item(const char *text, bool ticked) {
    ImGui::PushID(text);
    bool pressed = ImGui::Checkbox("", &ticked);
    list_control(text, ticked ? "on" : "");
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
    begin_labelled(label);
    bool changed =
        ImGui::SliderScalar("", ImGuiDataType_Double, value, &min, &max, format,
                            ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat |
                                (logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
    end_number(label, format, *value);
    return changed;
}

bool ui_number(const char *label, double *value, double per_point, double min, double max,
               const char *format) {
    begin_labelled(label);
    bool changed = ImGui::DragScalar("", ImGuiDataType_Double, value, static_cast<float>(per_point),
                                     &min, &max, format, ImGuiSliderFlags_AlwaysClamp);
    end_number(label, format, *value);
    return changed;
}

bool ui_colour_box(const char *label, double rgb[3]) {
    float shown[3] = {static_cast<float>(rgb[0]), static_cast<float>(rgb[1]),
                      static_cast<float>(rgb[2])};
    begin_labelled(label);
    bool changed =
        ImGui::ColorEdit3("", shown,
                          ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions |
                              ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop);
    end_labelled(label, "", 0);
    for (int i = 0; changed && i < 3; i++)
        rgb[i] = std::round(shown[i] * 255) / 255.0;
    return changed;
}

bool ui_text_box(const char *label, char *text, size_t size, bool focus) {
    begin_labelled(label);
    if (focus) {
        ImGui::SetWindowFocus();
        ImGui::SetKeyboardFocusHere();
    }
    bool entered = ImGui::InputText(
        "", text, size, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    end_labelled(label, text, 0);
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
    list_control(id);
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

void ui_reveal(void) {
    ImGui::SetScrollHereY();
}

void ui_scroll_to(double y) {
    ImGui::SetScrollY(static_cast<float>(std::fmax(y - ImGui::GetWindowHeight() / 2, 0)));
}

ui_rect ui_visible_area(void) {
    ImVec2 corner = ImGui::GetWindowPos();
    ImVec2 size = ImGui::GetWindowSize();
    return {corner.x, corner.y, size.x, size.y};
}

/* What the C++ files of this folder share: Dear ImGui's types from ours, and the listing. */
#ifndef VIEWER_UI_INTERNAL_HPP
#define VIEWER_UI_INTERNAL_HPP

#include <cfloat>
#include <imgui.h>

#include "viewer/ui/ui.h"

namespace ui {

constexpr float LABEL_WIDTH = 114;
constexpr float ROUNDING = 5;
constexpr ui_colour CONTROL = 0x2b323dff, HOVERED = 0x3a4452ff, LIT = 0x2f6fc0ff;

inline ImVec2 vec(double x, double y) {
    return {static_cast<float>(x), static_cast<float>(y)};
}

inline ImVec2 vec(ui_point point) {
    return vec(point.x, point.y);
}

inline ImU32 packed(ui_colour colour) {
    return IM_COL32(colour >> 24, colour >> 16 & 0xff, colour >> 8 & 0xff, colour & 0xff);
}

inline ImVec4 unpacked(ui_colour colour) {
    return ImGui::ColorConvertU32ToFloat4(packed(colour));
}

/* Lists the last widget. `text_width` is what its text needs, if the widget cannot grow for it. */
void list_control(const char *name, const char *value = "", float text_width = 0);

} // namespace ui

#endif

/* Shapes and text at given places. */
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <imgui_internal.h>

#include "viewer/ui/internal.hpp"
#include "viewer/ui/versions.hpp"

using namespace ui;

static ImDrawList *paint_list() {
    bool in_panel = ImGui::GetCurrentContext()->CurrentWindowStack.Size > 1;
    return in_panel ? ImGui::GetWindowDrawList() : ImGui::GetBackgroundDrawList();
}

void ui_paint_line(ui_point a, ui_point b, ui_colour colour, double thickness) {
    paint_list()->AddLine(vec(a), vec(b), packed(colour), static_cast<float>(thickness));
}

void ui_paint_polyline(const ui_point *points, size_t count, ui_colour colour, double thickness) {
    ImDrawList *list = paint_list();
    for (size_t i = 0; i < count; i++)
        list->PathLineTo(vec(points[i]));
    stroke_path(*list, packed(colour), static_cast<float>(thickness));
}

void ui_paint_triangle(ui_point a, ui_point b, ui_point c, ui_colour colour) {
    paint_list()->AddTriangleFilled(vec(a), vec(b), vec(c), packed(colour));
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

ui_short_text ui_shorten(const char *text, double width) {
    static const char ELLIPSIS[] = "…";
    ui_short_text shown;
    size_t length = std::min(std::strlen(text), sizeof shown.text - sizeof ELLIPSIS);
    for (;; length--) {
        if (length > 0 && (text[length] & 0xc0) == 0x80) /* within a character */
            continue;
        std::snprintf(shown.text, sizeof shown.text, "%.*s%s", static_cast<int>(length), text,
                      text[length] ? ELLIPSIS : "");
        if (length == 0 || ui_text_size(shown.text).x <= width)
            return shown;
    }
}

/* All that differs between the versions of Dear ImGui that we build with, 1.86 to 1.92. */
#ifndef VIEWER_UI_VERSIONS_HPP
#define VIEWER_UI_VERSIONS_HPP

#include <imgui.h>

#if __has_include(<backends/imgui_impl_opengl3.h>)
#include <backends/imgui_impl_opengl3.h>
#else
#include <imgui_impl_opengl3.h>
#endif

#include "viewer/window/event.h"

namespace ui {

void connect_keys_and_clipboard();

/* The next frame sees this event and no other. A key is down for that one frame. */
void feed(const event &input);

/* Call it before each frame. `size` is in points, and a point has `scale` pixels. */
void prepare_font(float size, float scale);

void stroke_path(ImDrawList &list, ImU32 colour, float thickness);

} // namespace ui

#endif

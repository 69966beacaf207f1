/* Input became a queue of events in 1.87, with today's names from 1.89. The clipboard moved in
 * 1.91.1, and since 1.92 glyphs are made on demand, at whatever size is needed. */
#include "viewer/ui/versions.hpp"

#include <GLFW/glfw3.h>
#include <cmath>

#include "viewer/ui/internal.hpp"

extern "C" {
#include "render/font.h"
}

#define HAS_INPUT_QUEUE (IMGUI_VERSION_NUM >= 18900)
#define HAS_PLATFORM_CLIPBOARD (IMGUI_VERSION_NUM >= 19110)
#define HAS_GLYPHS_ON_DEMAND (IMGUI_VERSION_NUM >= 19200)
#define HAS_THICKNESS_BEFORE_FLAGS (IMGUI_VERSION_NUM >= 19280)

namespace ui {
namespace {

/* The keys that a text box uses. */
constexpr struct {
    ImGuiKey theirs;
    int ours;
} KEYS[] = {{ImGuiKey_Tab, GLFW_KEY_TAB},
            {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
            {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
            {ImGuiKey_Home, GLFW_KEY_HOME},
            {ImGuiKey_End, GLFW_KEY_END},
            {ImGuiKey_Delete, GLFW_KEY_DELETE},
            {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
            {ImGuiKey_Enter, GLFW_KEY_ENTER},
            {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
            {ImGuiKey_A, GLFW_KEY_A},
            {ImGuiKey_C, GLFW_KEY_C},
            {ImGuiKey_V, GLFW_KEY_V},
            {ImGuiKey_X, GLFW_KEY_X},
            {ImGuiKey_Z, GLFW_KEY_Z}};

void add_font(ImFontAtlas &fonts, float size) {
    /* Latin, Greek, Cyrillic and punctuation, for the names of files and paths. */
    static const ImWchar characters[] = {0x20, 0x17f, 0x370, 0x4ff, 0x2010, 0x2026, 0};
    ImFontConfig font;
    font.RasterizerMultiply = 1.2F; /* light text on dark looks thinner than it is */
    font.SizePixels = size;
    font.FontDataOwnedByAtlas = false;
    fonts.AddFontFromMemoryTTF(const_cast<unsigned char *>(font_file), font_file_size, size, &font,
                               characters);
}

} // namespace

void connect_keys_and_clipboard() {
    auto get = [](auto *) { return glfwGetClipboardString(nullptr); };
    auto set = [](auto *, const char *text) { glfwSetClipboardString(nullptr, text); };
    ImGuiIO &io = ImGui::GetIO();
#if HAS_PLATFORM_CLIPBOARD
    ImGui::GetPlatformIO().Platform_GetClipboardTextFn = get;
    ImGui::GetPlatformIO().Platform_SetClipboardTextFn = set;
#else
    io.GetClipboardTextFn = get;
    io.SetClipboardTextFn = set;
#endif
#if HAS_INPUT_QUEUE
    io.ConfigInputTrickleEventQueue = false;
#else
    for (const auto &key : KEYS)
        io.KeyMap[key.theirs] = key.ours;
#endif
}

void feed(const event &input) {
    ImGuiIO &io = ImGui::GetIO();
    ImVec2 cursor = input.inside || io.MouseDown[0] ? vec(input.cursor) : vec(-FLT_MAX, -FLT_MAX);
    bool of_button = input.kind == EVENT_PRESS || input.kind == EVENT_RELEASE;
    auto holds = [&](int modifier) { return (input.modifiers & modifier) != 0; };
    auto presses = [&](int key) { return input.kind == EVENT_KEY && input.code == key; };
#if HAS_INPUT_QUEUE
    io.AddKeyEvent(ImGuiMod_Ctrl, holds(GLFW_MOD_CONTROL));
    io.AddKeyEvent(ImGuiMod_Shift, holds(GLFW_MOD_SHIFT));
    io.AddKeyEvent(ImGuiMod_Alt, holds(GLFW_MOD_ALT));
    io.AddMousePosEvent(cursor.x, cursor.y);
    io.AddMouseWheelEvent(0, static_cast<float>(input.scroll));
    if (of_button)
        io.AddMouseButtonEvent(input.code, input.kind == EVENT_PRESS);
    for (const auto &key : KEYS)
        io.AddKeyEvent(key.theirs, presses(key.ours));
#else
    io.KeyCtrl = holds(GLFW_MOD_CONTROL);
    io.KeyShift = holds(GLFW_MOD_SHIFT);
    io.KeyAlt = holds(GLFW_MOD_ALT);
    io.MousePos = cursor;
    io.MouseWheel = static_cast<float>(input.scroll);
    if (of_button)
        io.MouseDown[input.code] = input.kind == EVENT_PRESS;
    for (const auto &key : KEYS)
        io.KeysDown[key.ours] = presses(key.ours);
#endif
    if (input.kind == EVENT_TEXT)
        io.AddInputCharacter(static_cast<unsigned>(input.code));
}

void prepare_font(float size, float scale) {
    ImGuiIO &io = ImGui::GetIO();
#if HAS_GLYPHS_ON_DEMAND
    if (io.Fonts->Fonts.empty())
        add_font(*io.Fonts, size);
#else
    /* Glyphs are made at their size in pixels, and drawn at their size in points. */
    bool has_texture = io.Fonts->IsBuilt(); /* the back end makes the first in its first frame */
    if (!has_texture || io.DisplayFramebufferScale.x != scale) {
        io.Fonts->Clear();
        add_font(*io.Fonts, std::round(size * scale));
        io.FontGlobalScale = 1 / scale;
        /* Only the texture: 1.86 would take new, empty buffers to be as large as the old ones. */
        if (has_texture) {
            ImGui_ImplOpenGL3_DestroyFontsTexture();
            ImGui_ImplOpenGL3_CreateFontsTexture();
        }
    }
#endif
    io.DisplayFramebufferScale = {scale, scale};
    ImGui_ImplOpenGL3_NewFrame();
}

void stroke_path(ImDrawList &list, ImU32 colour, float thickness) {
#if HAS_THICKNESS_BEFORE_FLAGS
    list.PathStroke(colour, thickness);
#else
    list.PathStroke(colour, ImDrawFlags_None, thickness);
#endif
}

} // namespace ui

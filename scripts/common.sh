# shellcheck shell=bash
# What the scripts share: the Debian packages that each job needs, and building. Messages go to
# standard error, and standard input is left for the program.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
jobs=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

build_packages=(gcc g++ libc6-dev cmake ninja-build make pkg-config python3-glad
    libglfw3-dev libegl-dev libopengl-dev libcglm-dev libimgui-dev libpng-dev libfreetype-dev
    libjansson-dev libcsv-dev libexpat1-dev libminizip-dev zlib1g-dev libjpeg-dev libexif-dev
    libegl-mesa0 libgl1 libgl1-mesa-dri fonts-dejavu-core)
test_packages=("${build_packages[@]}" libcmocka-dev libembree-dev libgeos-dev libx11-dev libzip-dev
    mesa-vulkan-drivers xvfb xauth xdotool x11-xkb-utils imagemagick git dpkg-dev file locales
    libmeshoptimizer-dev python3-numpy python3-pytest weston libwayland-cursor0 libwayland-egl1)
# Node.js from elsewhere brings its own npm, with which Debian's conflicts.
command -v npm >/dev/null || test_packages+=(nodejs npm ca-certificates)

say() {
    echo "${0##*/}: $*" >&2
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]
}

install_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        as_root=(sudo)
        if ! command -v sudo >/dev/null; then
            say "packages are missing, and there is no sudo. As root, run:"
            echo "  apt-get install ${missing[*]}" >&2
            exit 3
        fi
    fi
    say "installing missing Debian packages${as_root[*]:+ through sudo}: ${missing[*]}"
    {
        "${as_root[@]}" apt-get update -qq || say "going on with the package lists as they are"
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --yes --no-install-recommends "${missing[@]}"
    } </dev/null >&2
}

# conda_environment FOLDER PACKAGE...
conda_environment() {
    [[ ! -e $1/complete ]] || return 0
    if ! command -v micromamba >/dev/null; then
        say "micromamba is needed, to install from conda-forge: ${*:2}"
        exit 3
    fi
    rm -rf "$1"
    mkdir -p "$root/build"
    flock "$root/build/conda.lock" \
        micromamba create --quiet --yes --channel conda-forge --prefix "$@"
    touch "$1/complete"
}

install_gltf_validator() {
    local folder=$root/tests/gltf
    if [[ $folder/package-lock.json -nt $folder/node_modules/.package-lock.json ]]; then
        say "installing the glTF validator from npm, into $folder/node_modules"
        npm ci --prefix "$folder" --no-audit --no-fund --ignore-scripts </dev/null >&2
    fi
}

# Before 3.4, GLFW is built for either X11 or Wayland, and Debian's two packages conflict. So the one
# for Wayland is only unpacked, where tests/viewer/test_wayland.sh looks for it.
unpack_wayland_glfw() (
    local folder=$root/build/glfw-wayland
    local apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)")
    if [[ -e $folder/complete ]] || ! command -v apt-get >/dev/null ||
        pkg-config --atleast-version=3.4 glfw3; then
        return 0
    fi
    say "unpacking Debian's libglfw3-wayland into $folder"
    mkdir -p "$folder/lists/partial"
    cd "$folder" || return
    if ! "${apt[@]}" download libglfw3-wayland; then # the system's lists are old, or absent
        apt+=(-o Dir::State::Lists="$folder/lists" -o Dir::Cache="$folder")
        "${apt[@]}" update || say "going on with the package lists that could be had"
        "${apt[@]}" download libglfw3-wayland
    fi
    dpkg-deb --extract libglfw3-wayland_*.deb .
    mv usr/lib/*/libglfw.so.* .
    rm -rf lists usr ./*.deb ./*.bin
    touch complete
) </dev/null >&2

# Lists what the build needs and cannot find, each with Debian's name for it as a hint.
list_missing() {
    local need
    for need in "${CC:-cc}:gcc" "${CXX:-c++}:g++" cmake:cmake pkg-config:pkg-config \
        glad:python3-glad; do
        command -v "${need%:*}" >/dev/null || echo "  the program ${need%:*} (${need##*:})"
    done
    command -v ninja >/dev/null || command -v make >/dev/null || echo "  the program make (make)"
    if command -v "${CC:-cc}" >/dev/null; then
        for need in GLFW/glfw3.h:libglfw3-dev cglm/cglm.h:libcglm-dev png.h:libpng-dev \
            jpeglib.h:libjpeg-dev jansson.h:libjansson-dev csv.h:libcsv-dev expat.h:libexpat1-dev \
            minizip/unzip.h:libminizip-dev libexif/exif-data.h:libexif-dev; do
            "${CC:-cc}" -E -x c - <<<"#include <${need%:*}>" &>/dev/null ||
                echo "  the header ${need%:*} (${need##*:})"
        done
    fi
    for need in freetype2:libfreetype-dev imgui:libimgui-dev; do
        pkg-config --exists "${need%:*}" 2>/dev/null || echo "  the library ${need%:*} (${need##*:})"
    done
}

# Ends the script after a failed build. Without apt, nothing was installed, so it says what to get.
explain_failure() {
    local missing
    if ! command -v apt-get >/dev/null && missing=$(list_missing) && [[ -n $missing ]]; then
        say "the build failed, and these were not found (in brackets, Debian's name for each):"
        echo "$missing" >&2
        exit 3
    fi
    exit 1
}

# configure FOLDER [CMAKE_OPTION...]. A folder that exists keeps its generator.
configure() {
    local generator='Unix Makefiles'
    ! command -v ninja >/dev/null || generator=Ninja
    CMAKE_GENERATOR=$generator cmake --log-level=WARNING -S "$root" -B "$@" </dev/null >&2 ||
        explain_failure
}

# build FOLDER [CMAKE_OPTION...]
build() {
    cmake --build "$@" --parallel "$jobs" </dev/null >&2 || explain_failure
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    ctest --parallel "$jobs" --output-on-failure --no-tests=error --test-dir "$@"
}

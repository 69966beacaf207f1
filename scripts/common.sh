# shellcheck shell=bash
# What the scripts share: the Debian packages that each job needs, and building. Messages go to
# standard error, and standard input is left for the program.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
jobs=$(nproc)

build_packages=(gcc g++ libc6-dev cmake ninja-build make pkg-config python3-glad
    libglfw3-dev libegl-dev libopengl-dev libcglm-dev libimgui-dev libpng-dev libfreetype-dev
    libjansson-dev libcsv-dev libexpat1-dev libzip-dev libjpeg-dev
    libegl-mesa0 libgl1 libgl1-mesa-dri fonts-dejavu-core)
test_packages=("${build_packages[@]}" libcmocka-dev libembree-dev libgeos-dev libx11-dev
    mesa-vulkan-drivers xvfb xauth xdotool imagemagick git dpkg-dev file locales)
# Node.js from elsewhere brings its own npm, with which Debian's conflicts.
command -v npm >/dev/null || test_packages+=(nodejs npm ca-certificates)

say() {
    echo "${0##*/}: $*" >&2
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "there is no apt-get here; going on as if the like of these were installed: $*"
        return
    fi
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

install_gltf_validator() {
    local folder=$root/tests/gltf
    if [[ $folder/package-lock.json -nt $folder/node_modules/.package-lock.json ]]; then
        say "installing the glTF validator from npm, into $folder/node_modules"
        npm ci --prefix "$folder" --no-audit --no-fund --ignore-scripts </dev/null >&2
    fi
}

# configure FOLDER [CMAKE_OPTION...]. A folder that exists keeps its generator.
configure() {
    CMAKE_GENERATOR=Ninja cmake --log-level=WARNING -S "$root" -B "$@" </dev/null >&2
}

# build FOLDER [CMAKE_OPTION...]
build() {
    cmake --build "$@" --parallel "$jobs" </dev/null >&2
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    ctest --parallel "$jobs" --output-on-failure --no-tests=error --test-dir "$@"
}

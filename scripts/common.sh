# Sourced by the other scripts, which then run from the root of the repository.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

heading() {
    printf '\n== %s\n' "$*"
}

has() {
    command -v "$1" >/dev/null
}

processors() {
    getconf _NPROCESSORS_ONLN
}

# Sets $scratch to a folder that goes when the script ends.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}

# Prints a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

# take_turn PATH: waits until no other script has this file or folder, and keeps it to the end.
take_turn() {
    has flock || return 0
    exec 9<"$1"
    flock 9
}

# The mannequin and its graph, in build/demo.
make_demo() {
    quietly scripts/build build sinew_cli sinew-demo
    [[ build/demo/mannequin.glb -nt build/sinew-demo ]] || quietly build/sinew-demo build/demo
}

# strict_folder gcc|clang: where strict_build builds. That is build/ if it is such a build already.
strict_folder() {
    if [[ $1 == gcc ]] && grep -qsx SINEW_WERROR:BOOL=ON build/CMakeCache.txt &&
        grep -qx CMAKE_BUILD_TYPE:STRING=Release build/CMakeCache.txt &&
        grep -q 'COMPILER_ID "GNU"' build/CMakeFiles/*/CMakeCCompiler.cmake; then
        echo build
    else
        echo "build-checks/$1"
    fi
}

# strict_build gcc|clang [-DOPTION...] [TARGET...]: with warnings as errors. clang's has no Node.js.
strict_build() {
    local cxx=g++ options=(-DSINEW_TESTS=ON)
    [[ $1 == gcc ]] || cxx=clang++ options=(-DSINEW_TESTS=OFF -DSINEW_NODE=/no/such/node)
    CC=$1 CXX=$cxx quietly scripts/build "$(strict_folder "$1")" -DSINEW_WERROR=ON "${options[@]}" \
        "${@:2}"
}

# run_steps "ALL THE STEPS" [STEP...]: calls step_NAME for those asked for, or else for all.
run_steps() {
    local all=$1 steps=("${@:2}") step
    (($# > 1)) || read -ra steps <<<"$all"
    for step in "${steps[@]}"; do
        declare -F "step_$step" >/dev/null || fail "no step named \"$step\"; the steps are: $all"
        heading "${0##*/} $step"
        "step_$step"
    done
}

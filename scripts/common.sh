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

# strict_build gcc|clang [TARGET...]: the whole project with warnings as errors, in build-checks/.
strict_build() {
    local cxx=g++
    [[ $1 == gcc ]] || cxx=clang++
    CC=$1 CXX=$cxx quietly scripts/build "build-checks/$1" -DSINEW_WERROR=ON -DSINEW_BENCH=ON \
        -USINEW_NODE "${@:2}"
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

# What check-determinism and check-platforms share. Source it in place of common.sh.
# shellcheck shell=bash
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# cross_build TOOLCHAIN [-DOPTION...] TARGET...: with cmake/TOOLCHAIN.cmake, in a folder of that name.
cross_build() {
    scripts/fetch-sources jansson meshoptimizer libstb giflib civetweb cmocka
    quietly scripts/build "build-checks/$1" "-DCMAKE_TOOLCHAIN_FILE=cmake/$1.cmake" \
        -DSINEW_SOURCES=build-checks/sources -DSINEW_WERROR=ON -DSINEW_TESTS=OFF -DSINEW_VIEW=OFF \
        "${@:2}"
}

# golden ISA COMMAND...: the hash must hold, and that instruction set must be among those tried.
golden() {
    local output
    output=$("${@:2}" 2>&1) || fail "${*:2}:"$'\n'"$output"
    [[ $output == *"$1"* ]] || fail "${*:2} did not try $1:"$'\n'"$output"
    echo "ok: ${*:2}"
}

# Euler angles in every order of axes, which is where an importer needs trigonometry.
write_bvh() {
    awk 'BEGIN {
        count = split("XYZ XZY YXZ YZX ZXY ZYX", orders, " ")
        print "HIERARCHY"
        for (i = 1; i <= count; i++) {
            printf "%s joint%d\n{\nOFFSET 0.3 %d.7 -0.1\n", i == 1 ? "ROOT" : "JOINT", i, i
            gsub(/./, " &rotation", orders[i])
            print "CHANNELS " (i == 1 ? "6 Xposition Yposition Zposition" : "3") orders[i]
        }
        print "End Site\n{\nOFFSET 0 1 0\n}"
        for (i = 1; i <= count; i++) print "}"
        print "MOTION\nFrames: 60\nFrame Time: 0.0333333"
        for (frame = 0; frame < 60; frame++) {
            for (i = 1; i <= 3 + 3 * count; i++) printf "%.4f ", 4 * i * sin(i + frame / 9)
            print ""
        }
    }'
}

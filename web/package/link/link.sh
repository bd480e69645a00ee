#!/usr/bin/env bash
# link.sh MODULE EXPORTS LIBC BITCODE...: optimises the unoptimised BITCODE as one program, for its
# size once gzipped, and links it with the archive LIBC. EXPORTS is a file with a name on each line.
set -euo pipefail

module=$1 exports=$2 libc=$3
shift 3
here=$(dirname "$0")
work=$module.steps
mkdir -p "$work"

llvm-link-19 "$@" |
    opt-19 -passes=internalize,globaldce,instnamer "-internalize-public-api-file=$exports" -S \
        -o "$work/whole.ll"
node "$here/copy-in-callee.mjs" "$work/whole.ll" "$work/copied.ll"

# -Oz would move code out of loops and share subexpressions, which gzip pays for, and the engine's
# compiler does that work again.
tidy='instcombine<no-verify-fixpoint>,simplifycfg'
simplify="sroa,early-cse<memssa>,$tidy,correlated-propagation,memcpyopt,dse,sroa,adce"
passes=(
    # First, so that a header's function is one function, and is not inlined once in every file.
    'function(sroa,early-cse,simplifycfg),constmerge,mergefunc,globaldce'
    "ipsccp,globalopt,deadargelim,function($tidy),require<globals-aa>"
    "cgscc(inline,function-attrs,argpromotion,function($simplify))"
    "ipsccp,deadargelim,globalopt,globaldce,constmerge,function($tidy,adce)"
    'function(simplifycfg<sink-common-insts;hoist-common-insts;switch-to-lookup>),mergefunc'
)
opt-19 -inline-call-penalty=0 "-passes=$(IFS=, && echo "${passes[*]}")" "$work/copied.ll" |
    llc-19 -O2 -filetype=obj -disable-lsr -disable-machine-licm -disable-machine-cse \
        -disable-block-placement -o "$work/whole.o"

# At any level but 0, clang would run wasm-opt in its own way. With the stack first, overflowing it
# is a trap, and data below 1 MiB has shorter addresses. Below 2 GiB, no pointer is negative.
mapfile -t names <"$exports"
clang-19 --target=wasm32-wasi -mexec-model=reactor -O0 "${names[@]/#/-Wl,--export=}" \
    -Wl,-O2,--strip-all,--compress-relocations \
    -Wl,--stack-first,-z,stack-size=$((896 * 1024)),--max-memory=$((2 ** 31)) \
    "$work/whole.o" -Wl,--whole-archive "$libc" -Wl,--no-whole-archive -o "$work/linked.wasm"

# Its own -Oz makes the file shorter than these do, but less regular. Alignments are only hints, and
# compress best when they are all the same.
features=(--enable-{simd,bulk-memory,nontrapping-float-to-int,sign-ext,mutable-globals})
wasm-opt "${features[@]}" --low-memory-unused --zero-filled-memory --shrink-level 2 \
    --optimize-instructions --optimize-added-constants --precompute --remove-unused-names \
    --remove-unused-brs --merge-blocks --code-folding --simplify-locals-nostructure --vacuum \
    --reorder-locals --coalesce-locals --reorder-locals --optimize-instructions --rse --vacuum \
    --duplicate-function-elimination --remove-unused-module-elements --dealign \
    "$work/linked.wasm" -S -o "$work/optimised.wat"
node "$here/sort-functions.mjs" "$work/optimised.wat" "$work/sorted.wat"
wasm-opt "${features[@]}" --shrink-level 2 --generate-stack-ir --optimize-stack-ir \
    "$work/sorted.wat" -o "$module"

#include "base/error.h"
#include "base/platform.h"
#include "kernels/kernels.h"

extern const sn_kernels sn_kernels_scalar, sn_kernels_sse2, sn_kernels_avx2, sn_kernels_avx512,
    sn_kernels_neon, sn_kernels_wasm;

static const sn_kernels *table_of(sinew_isa isa) {
#ifdef SN_AVX512
    if (isa == SINEW_ISA_AVX512) return &sn_kernels_avx512;
#endif
#if SN_X64
    if (isa == SINEW_ISA_AVX2) return &sn_kernels_avx2;
    if (isa == SINEW_ISA_SSE2) return &sn_kernels_sse2;
#elif SN_ARM64
    if (isa == SINEW_ISA_NEON) return &sn_kernels_neon;
#endif
    (void)isa;
#ifdef __wasm_simd128__
    return &sn_kernels_wasm; /* A module with any SIMD needs it to load, so there is no choice. */
#else
    return &sn_kernels_scalar;
#endif
}

const sn_kernels *sn_kernels_best(void) {
    return table_of(sinew_isa_best());
}

static const char *name_of_best(void) {
#ifdef __wasm_simd128__
    return "WebAssembly SIMD"; /* sinew_isa has no value for it. */
#else
    return sinew_isa_name(sinew_isa_best());
#endif
}

sinew_result sn_kernels_select(sinew_isa isa, const sn_kernels **out, sinew_error *error) {
    if (!sinew_isa_name(isa))
        return FAIL(error, INVALID_ARGUMENT, "%u is not an instruction set", isa);
    if (!sinew_isa_available(isa)) {
        return FAIL(error, UNSUPPORTED, "this processor lacks %s; its best instruction set is %s",
                    sinew_isa_name(isa), name_of_best());
    }
    *out = isa == SINEW_ISA_BEST ? sn_kernels_best() : table_of(isa);
    return SINEW_OK;
}

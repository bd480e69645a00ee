/* The processor's instruction sets and floating-point mode. */
#include "base/platform.h"

#include <sinew/base.h>

#if SN_X64
#include <xmmintrin.h>
#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

enum { EAX, EBX, ECX, EDX };

static uint32_t cpuid(uint32_t leaf, int which) {
    uint32_t words[4];
#ifdef _MSC_VER
    __cpuidex((int *)words, (int)leaf, 0);
#else
    __cpuid_count(leaf, 0, words[EAX], words[EBX], words[ECX], words[EDX]);
#endif
    return words[which];
}

static bool system_saves(uint32_t registers) {
#if defined(_MSC_VER) && !defined(__clang__)
    return (_xgetbv(0) & registers) == registers;
#else
    uint32_t low, high;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (low & registers) == registers;
#endif
}

static sinew_isa detect_isa(void) {
    const uint32_t xsave_and_avx = 3u << 27, avx2 = 1u << 5, avx_registers = 6;
    if (cpuid(0, EAX) < 7 || (cpuid(1, ECX) & xsave_and_avx) != xsave_and_avx ||
        !system_saves(avx_registers) || !(cpuid(7, EBX) & avx2))
        return SINEW_ISA_SSE2;
#ifdef SN_AVX512
    /* The first processors with AVX-512 slow their clocks to use it. Those with VBMI2 came later.
     */
    const uint32_t avx512 = 1u << 16, vbmi2 = 1u << 6, avx512_registers = 0xe0;
    if (system_saves(avx512_registers) && (cpuid(7, EBX) & avx512) && (cpuid(7, ECX) & vbmi2))
        return SINEW_ISA_AVX512;
#endif
    return SINEW_ISA_AVX2;
}

/* Remembered, since cpuid takes microseconds in a virtual machine. Racing threads add to the same
 * counter, so the answer is the same whoever wins. */
static sinew_isa best_of_x64(void) {
    static int32_t votes[SINEW_ISA_AVX512 + 1];
    for (sinew_isa isa = SINEW_ISA_AVX512; isa >= SINEW_ISA_SSE2; isa--) {
        if (sn_atomic_load(&votes[isa])) return isa;
    }
    sinew_isa isa = detect_isa();
    sn_atomic_add(&votes[isa], 1);
    return isa;
}
#endif

sinew_isa sinew_isa_best(void) {
#if SN_X64
    return best_of_x64();
#elif SN_ARM64
    return SINEW_ISA_NEON;
#else
    return SINEW_ISA_SCALAR;
#endif
}

bool sinew_isa_available(sinew_isa isa) {
#if SN_X64
    if (isa == SINEW_ISA_SSE2 || (isa == SINEW_ISA_AVX2 && best_of_x64() == SINEW_ISA_AVX512))
        return true;
#endif
    return isa == SINEW_ISA_BEST || isa == SINEW_ISA_SCALAR || isa == sinew_isa_best();
}

const char *sinew_isa_name(sinew_isa isa) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "neon", "avx512"};
    return isa < sizeof names / sizeof *names ? names[isa] : NULL;
}

/* The mode is rarely other than the default, and writing it is slow: leave gets 0 for "unchanged".
 */
#define MODE_CHANGED (UINT64_C(1) << 63)

#if SN_X64
#define DEFAULT_MODE 0x1f80u /* Round to nearest, keep denormals, trap nothing. */
#define MODE_BITS 0xffc0u    /* The rest are sticky status flags. */

static uint64_t read_mode(void) {
    return _mm_getcsr();
}

static void write_mode(uint64_t mode) {
    _mm_setcsr((unsigned)mode);
}
#elif SN_ARM64 && defined(_MSC_VER)
#include <intrin.h>
#define DEFAULT_MODE 0u
#define MODE_BITS 0xffffffffu
#define FPCR_REGISTER 0x5a20 /* ARM64_SYSREG(3, 3, 4, 4, 0) */

static uint64_t read_mode(void) {
    return (uint64_t)_ReadStatusReg(FPCR_REGISTER);
}

static void write_mode(uint64_t mode) {
    _WriteStatusReg(FPCR_REGISTER, (int64_t)mode);
}
#elif SN_ARM64
#define DEFAULT_MODE 0u
#define MODE_BITS 0xffffffffu

static uint64_t read_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void write_mode(uint64_t mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#else
#define DEFAULT_MODE 0u
#define MODE_BITS 0u

static uint64_t read_mode(void) {
    return DEFAULT_MODE;
}

static void write_mode(uint64_t mode) {
    (void)mode;
}
#endif

uint64_t sinew_float_mode_enter(void) {
    uint64_t mode = read_mode();
    if ((mode & MODE_BITS) == DEFAULT_MODE) return 0;
    write_mode(DEFAULT_MODE);
    return mode | MODE_CHANGED;
}

void sinew_float_mode_leave(uint64_t previous) {
    if (previous) write_mode(previous & ~MODE_CHANGED);
}

/* What the core needs from the compiler, and what it refuses to be built with. */
#ifndef SN_BASE_PLATFORM_H
#define SN_BASE_PLATFORM_H

#include <float.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) || \
    defined(__RECIPROCAL_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "sinew gives the same bits everywhere, so it cannot be built with fast-math"
#endif
#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "sinew needs floats without excess precision; on 32-bit x86, use -msse2 -mfpmath=sse"
#endif
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "sinew uses little-endian packs in place, so it needs a little-endian processor"
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define SN_X64 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SN_ARM64 1
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define SN_INLINE static __forceinline
#define SN_RARE static __declspec(noinline)
#define SN_UNROLL
#define SN_FORGET(pointer) ((void)0)
#if SN_X64
#define SN_PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define SN_PREFETCH(address) ((void)(address))
#endif

/* Adds, and gives the value before. */
static inline int32_t sn_atomic_add(volatile int32_t *value, int32_t amount) {
    return _InterlockedExchangeAdd((volatile long *)value, amount);
}

static inline int32_t sn_atomic_load(volatile int32_t *value) {
    return sn_atomic_add(value, 0);
}

/* `bits` is not 0. */
static inline uint32_t sn_lowest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
}
#else
#ifdef SN_INSTRUMENTED
/* With checks or counters in every copy, the kernels would take minutes to compile. */
#define SN_INLINE static inline
#define SN_UNROLL
#else
#define SN_INLINE static inline __attribute__((always_inline))
#define SN_UNROLL _Pragma("GCC unroll 16")
#endif
/* For the slow half of a function, so that the quick half needs few registers. */
#define SN_RARE static __attribute__((noinline))
/* Makes the compiler read through the pointer again, where keeping what it read would spill. */
#define SN_FORGET(pointer) __asm__("" : "+r"(pointer))
#ifdef SN_PREFETCH_BY_LOAD
/* WebAssembly has no prefetch, but any byte of its memory may be read. */
#define SN_PREFETCH(address)                                                \
    ((void)((uintptr_t)(address) / 65536 < __builtin_wasm_memory_size(0) && \
            *(const volatile char *)(address)))
#else
#define SN_PREFETCH(address) __builtin_prefetch(address)
#endif

/* Adds, and gives the value before. */
static inline int32_t sn_atomic_add(volatile int32_t *value, int32_t amount) {
    return __atomic_fetch_add(value, amount, __ATOMIC_ACQ_REL);
}

static inline int32_t sn_atomic_load(volatile int32_t *value) {
    return __atomic_load_n(value, __ATOMIC_ACQUIRE);
}

static inline uint32_t sn_lowest_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}
#endif

/* A loop over components, which must unroll for its arrays to live in registers. */
#define EACH(name, count) \
    SN_UNROLL             \
    for (uint32_t name = 0; (name) < (count); (name)++)

/* Only a hint, so the place may lie past the object, or the pointer be NULL. */
SN_INLINE void sn_prefetch(const void *base, size_t offset) {
    SN_PREFETCH((const void *)((uintptr_t)base + offset)); /* NOLINT(performance-no-int-to-ptr) */
}

#endif

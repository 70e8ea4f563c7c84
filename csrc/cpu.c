#include "cpu.h"

bool lk_isa_available(lk_isa isa)
{
#if defined(LK_HAS_NEON)
    if (isa == LK_NEON)
        return true; /* part of every 64-bit ARM processor */
#elif defined(LK_HAS_AVX2)
    if (isa == LK_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
    return isa == LK_SCALAR;
}

lk_isa lk_best_isa(void)
{
    if (lk_isa_available(LK_NEON))
        return LK_NEON;
    return lk_isa_available(LK_AVX2) ? LK_AVX2 : LK_SCALAR;
}

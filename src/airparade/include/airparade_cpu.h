/* Which builds of the engine suit this processor. Private. */
#ifndef AIRPARADE_CPU_H
#define AIRPARADE_CPU_H

static inline int ap_runs_baseline(void) {
#if defined(__x86_64__)
    __builtin_cpu_init();
    return __builtin_cpu_supports("ssse3") && __builtin_cpu_supports("sse4.2") &&
           __builtin_cpu_supports("popcnt");
#else
    return 1;
#endif
}

static inline int ap_runs_v3(void) {
#if defined(__x86_64__)
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
#else
    return 0;
#endif
}

/* AMD's pdep is microcoded before Zen 3. */
static inline int ap_has_slow_pdep(void) {
#if defined(__x86_64__)
    __builtin_cpu_init();
    return __builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h");
#else
    return 0;
#endif
}

static inline int ap_runs_v4(void) {
#if defined(__x86_64__)
    return ap_runs_v3() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
#else
    return 0;
#endif
}

#endif

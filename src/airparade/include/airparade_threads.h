/* Runs the shares of one piece of work side by side. Private.
 * The threads last for one call, so a fork cannot lose them, and Ctrl-C cannot come between them. */
#ifndef AIRPARADE_THREADS_H
#define AIRPARADE_THREADS_H

#include <pthread.h>
#include <stddef.h>
#include <time.h>

#define AP_STACK_BYTES (8 << 20) /* as on Linux; a share may run Python */
#define AP_SECONDS_BETWEEN_POLLS 0.05

typedef void (*ap_work)(void *context, size_t share);
typedef struct { ap_work work; void *context; size_t first, count; } ap_work_shares;

/* Halving the shares starts the threads in parallel too. */
static void *ap_run_range(void *given) {
    ap_work_shares own = *(ap_work_shares *)given, other = own;
    pthread_t helper;
    pthread_attr_t options;
    int started;
    if (own.count == 1) {
        own.work(own.context, own.first);
        return NULL;
    }
    own.count /= 2;
    other.first += own.count;
    other.count -= own.count;
    pthread_attr_init(&options);
    pthread_attr_setstacksize(&options, AP_STACK_BYTES);
    started = pthread_create(&helper, &options, ap_run_range, &other) == 0;
    pthread_attr_destroy(&options);
    ap_run_range(&own);
    if (started) pthread_join(helper, NULL);
    else ap_run_range(&other);
    return NULL;
}

static inline void ap_run_shares(ap_work work, void *context, size_t count) {
    ap_work_shares all = {work, context, 0, count};
    ap_run_range(&all);
}

#ifdef CLOCK_MONOTONIC_COARSE /* which is read in a few nanoseconds */
#define AP_QUICK_CLOCK CLOCK_MONOTONIC_COARSE
#else
#define AP_QUICK_CLOCK CLOCK_MONOTONIC
#endif

static inline double ap_seconds_by(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

static inline double ap_seconds_now(void) { return ap_seconds_by(CLOCK_MONOTONIC); }

/* Whether this thread should look for Ctrl-C again. */
static inline int ap_is_time_to_poll(void) {
    static __thread double next_poll;
    double now = ap_seconds_by(AP_QUICK_CLOCK);
    if (now < next_poll) return 0;
    next_poll = now + AP_SECONDS_BETWEEN_POLLS;
    return 1;
}

#endif

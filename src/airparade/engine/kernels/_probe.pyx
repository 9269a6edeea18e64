"""What this processor can run. This module alone is built for any processor at all."""

cdef extern from "airparade_cpu.h":
    bint ap_runs_baseline()
    bint ap_runs_v3()
    bint ap_runs_v4()
    bint ap_has_slow_pdep()

suited = {"baseline": ap_runs_baseline(), "v3": ap_runs_v3(), "v4": ap_runs_v4()}
has_slow_pdep = ap_has_slow_pdep()

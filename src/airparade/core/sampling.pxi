# sample_actions: a legal action for each row of a mask.


cdef object checked_mask(object given):
    mask = np.asarray(given, order="C")
    if mask.dtype.char not in "?bB":
        raise TypeError(f"mask must be bool, int8 or uint8, not {mask.dtype}")
    if mask.ndim != 2 or not 0 < mask.shape[1] <= MAX_ACTIONS:
        raise AirParadeError(f"mask must have shape (n, 1 to 64 actions), not {mask.shape}")
    return mask


cdef object checked_logits(object given, tuple shape):
    logits = np.asarray(given.detach().cpu() if hasattr(given, "detach") else given)
    if logits.dtype.kind not in "fiu":
        raise TypeError(f"logits must be real numbers, not {logits.dtype}")
    if logits.shape != shape:
        raise AirParadeError(f"logits must have the mask's shape {shape}, not {logits.shape}")
    return cnp.PyArray_FROM_OTF(
        logits, cnp.NPY_FLOAT32, cnp.NPY_ARRAY_IN_ARRAY | cnp.NPY_ARRAY_FORCECAST)


def sample_actions(mask, Rng rng not None, logits=None, *, log_probabilities=False, out=None):
    """A legal action for each row of `mask` [n, action], as int64; -1 where none is legal.

    They are uniform, or follow the softmax of `logits` over the legal actions. With
    `log_probabilities`, it returns (actions, the float32 logarithm of each one's chance).
    """
    cdef Draws draws
    cdef Random stream = rng.stream
    cdef int64_t refused
    mask = checked_mask(mask)
    draws.rows, draws.actions = mask.shape
    draws.mask = <const u8*>data_of(mask)
    draws.logits = NULL
    draws.log_chances = NULL
    if logits is not None:
        logits = checked_logits(logits, mask.shape)
        draws.logits = <const float*>data_of(logits)
    if out is not None:
        written_array(out, "out", cnp.NPY_INT64, (draws.rows,))
    chosen = np.empty(draws.rows, np.int64)    # so that a refusal leaves `out` as it was
    draws.chosen = <int64_t*>data_of(chosen)
    if flag("log_probabilities", log_probabilities):
        log_chances = np.empty(draws.rows, np.float32)
        draws.log_chances = <float*>data_of(log_chances)
    with nogil:
        refused = lanes.draw(&draws, &stream)
    if refused >= 0:
        raise AirParadeError(
            f"in row {refused}, a legal action's logit is NaN or inf, or all of them are -inf")
    rng.stream = stream
    if out is not None:
        out[...] = chosen
        chosen = out
    return (chosen, log_chances) if log_probabilities else chosen

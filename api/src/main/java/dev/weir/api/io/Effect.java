package dev.weir.api.io;

/** What running a sink a second time does to the output of its first run. On a stream, this decides which input the sink may be given. */
public enum Effect {
    /** The second run fails, because the output already exists. */
    ONCE,
    ADDS,
    REPLACES,
    /** The sink overwrites records by key, or stores nothing, so it accepts any input on a stream. */
    UPDATES
}

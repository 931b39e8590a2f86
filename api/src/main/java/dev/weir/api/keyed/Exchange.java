package dev.weir.api.keyed;

/** How a shuffle shares records among reducers, and in what order they arrive. */
public enum Exchange {
    /**
     * Records are hashed into buckets. Within a bucket the records of the last input come first, and nothing else is sorted. This is the
     * cheapest exchange.
     */
    HASHED,
    /** Records are hashed into buckets, and each bucket is sorted by the bytes of the keys. */
    SORTED,
    /** Records are sorted by the bytes of their keys across all the buckets and reducers. */
    TOTAL_ORDER,
    /** All the records go to one bucket, sorted by the bytes of their keys. */
    SINGLE
}

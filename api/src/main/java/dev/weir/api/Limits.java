package dev.weir.api;

/** The size limits on input. Input that exceeds one of them is refused. */
public final class Limits {
    /** The maximum size in bytes of one record in a file, and of one value that a stage builds. */
    public static final int RECORD_BYTES = 16 << 20;

    /** The maximum depth of arrays and objects in a value, and of brackets in a type or an expression. */
    public static final int NESTING = 100;

    /** The maximum number of top-level fields in one record. */
    public static final int FIELDS = 10_000;

    private Limits() {}
}

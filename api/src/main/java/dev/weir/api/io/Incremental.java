package dev.weir.api.io;

/** A source that continues from where its last published run stopped. It stores that position in its {@linkplain Marked mark}. */
public interface Incremental extends Source, Marked {}

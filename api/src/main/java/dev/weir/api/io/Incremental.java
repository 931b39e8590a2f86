package dev.weir.api.io;

/** A source that reads on from where its last published run ended, which its mark says. */
public interface Incremental extends Source, Marked {}

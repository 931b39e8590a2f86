package dev.weir.service.apps;

/** A pipeline text that people edit, with its revision and its last author. */
public interface Revised {
    /** Returns an identifier that changes each time the text does. */
    String revision();

    String author();

    default String etag() {
        return '"' + revision() + '"';
    }
}

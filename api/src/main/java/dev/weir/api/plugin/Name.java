package dev.weir.api.plugin;

/** A text from the pipeline file, usually a field's name, together with its location in the file. */
public record Name(String text, Location location) {}

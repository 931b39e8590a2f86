package dev.weir.metadata.entity;

import dev.weir.api.UserException;
import java.util.stream.Stream;

/** Whose metadata it is. Each scope has its own tables, of one format. */
public enum MetadataScope {
    /** What people have added. */
    USER,
    /** What Weir keeps current. Nobody else can write it. */
    SYSTEM;

    /** @throws UserException if the text is not the name of a scope */
    public static MetadataScope parse(String text) {
        return Stream.of(values())
                .filter(scope -> scope.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new UserException("A scope is user or system, not \"" + text + "\"."));
    }
}

package dev.weir.metadata.entity;

import dev.weir.api.UserException;
import dev.weir.values.Suggestions;
import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of entity. */
public enum EntityType {
    APP('a'),
    DATASET('d'),
    STREAM('e'),
    VIEW('f'),
    PROGRAM('p'),
    ARTIFACT('r');

    /** The first character of an entity's key, which therefore also orders search hits of equal rank. */
    private final char letter;

    EntityType(char letter) {
        this.letter = letter;
    }

    public char letter() {
        return letter;
    }

    /** @throws UserException if the text is not the name of an entity type */
    public static EntityType parse(String text) {
        return Stream.of(values())
                .filter(type -> type.toString().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new UserException("There is no kind of entity \"" + text + "\"."
                        + Suggestions.hint(
                                text,
                                Stream.of(values()).map(EntityType::toString).toList())));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

package dev.weir.api.schema;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * A named, typed part of a record.
 *
 * @param doubt why a text field was not read as the date or the number that it looks like. A stage that uses the field as a date or a
 * number shows this to the user. It is usually empty
 * @param oddValue a value that forced the field to be text although its other values are numbers or dates, for use in messages. It is
 * usually empty
 * @param declared whether the user chose the type, in a {@code schema} or with a {@code cast}. Text in such a field is sorted as text, even
 * if it looks like numbers or dates
 * @param guesses the text columns that the field's values come from and whose types were guessed. See
 * {@link dev.weir.api.plugin.StageContext#wantAsText}
 */
public record Field(String name, Type type, String doubt, String oddValue, boolean declared, List<Guess> guesses)
        implements Serializable {
    /** A column whose type a stage has guessed from its text. */
    public record Guess(String stage, String column) implements Serializable {}

    public Field(String name, Type type, String doubt, String oddValue, boolean declared) {
        this(name, type, doubt, oddValue, declared, List.of());
    }

    public Field(String name, Type type) {
        this(name, type, "", "");
    }

    public Field(String name, Type type, String doubt, String oddValue) {
        this(name, type, doubt, oddValue, false);
    }

    public Field named(String other) {
        return new Field(other, type, doubt, oddValue, declared, guesses);
    }

    /** Returns a copy of this field with {@link #declared} set to the given value. */
    public Field withDeclared(boolean chosen) {
        return new Field(name, type, doubt, oddValue, chosen, guesses);
    }

    /** The field that holds the values of both this one and another, under this one's name. */
    public Field unitedWith(Field other, Type common) {
        return new Field(
                name,
                common,
                doubt.isEmpty() ? other.doubt : doubt,
                oddValue.isEmpty() ? other.oddValue : oddValue,
                declared || other.declared,
                Stream.concat(guesses.stream(), other.guesses.stream())
                        .distinct()
                        .toList());
    }
}

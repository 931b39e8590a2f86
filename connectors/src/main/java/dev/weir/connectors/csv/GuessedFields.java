package dev.weir.connectors.csv;

import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import java.util.List;
import java.util.Optional;

/** Applies the guessed types of columns, except where a later stage needs a column's original text. */
record GuessedFields(StageContext context) {
    /** Returns the guess unchanged, or {@link ColumnGuess#TEXT} if the column must be read as text. */
    ColumnGuess allowed(String column, ColumnGuess guess) {
        return context.guess(column).isPresent() ? guess : ColumnGuess.TEXT;
    }

    /** Returns the field of an undeclared column, marked so that later stages can tell that its type was guessed, or why it is text. */
    Field marked(Field field) {
        Optional<Field.Guess> guess = context.guess(field.name());
        return new Field(
                field.name(),
                field.type(),
                guess.isPresent()
                        ? field.doubt()
                        : "a sink adds it to a column of text, so it is read as it is written. Cast it where another type is meant.",
                field.oddValue(),
                false,
                field.type().is(Type.Kind.STRING) ? List.of() : guess.stream().toList());
    }
}

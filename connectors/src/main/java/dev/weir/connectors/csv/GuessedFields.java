package dev.weir.connectors.csv;

import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import java.util.List;
import java.util.Optional;

/** Gives columns the fields that their guesses call for, unless a later stage wants their text. */
record GuessedFields(StageContext context) {
    /** The guess to read a column by. */
    ColumnGuess allowed(String column, ColumnGuess guess) {
        return context.guess(column).isPresent() ? guess : ColumnGuess.TEXT;
    }

    /** The field of a column whose type is not declared, with what later stages need to know of where the type came from. */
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

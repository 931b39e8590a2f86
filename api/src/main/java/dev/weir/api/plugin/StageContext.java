package dev.weir.api.plugin;

import dev.weir.api.UserException;
import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** What a plugin knows while it plans a stage, and where it reports problems. */
public interface StageContext {
    /** The schemas of the stage's inputs, in the order of {@code from}. */
    List<Schema> inputs();

    /** The schema of the first input. */
    default Schema input() {
        return inputs().get(0);
    }

    /** The names of the stages that feed this one. */
    List<String> inputNames();

    /** The inputs as {@code from} spells them, with the port after the stage's name where there is one. */
    default List<String> inputPorts() {
        return inputNames();
    }

    /** A rough guess at how many records an input has. There is none for a stream. */
    default OptionalLong inputRecords(int input) {
        return OptionalLong.empty();
    }

    /** Whether an input comes straight from a source whose types are {@linkplain dev.weir.api.io.Source#hasStoredTypes stored with its data}. */
    default boolean inputHasStoredTypes(int input) {
        return false;
    }

    /** The function of this name that a plugin defines. */
    default Optional<FunctionPlugin> function(String name) {
        return Optional.empty();
    }

    /**
     * Adds a dataset of the catalog to the stage's inputs, after the others. The stage's counts leave its records out.
     *
     * @return its schema
     * @throws dev.weir.api.UserException if it cannot be read
     */
    Schema addInput(Name dataset) throws IOException;

    /** As {@link #addInput(Name)}, for data that is not in the catalog. A stage of this type and with these properties reads it. */
    default Schema addInput(Name name, String type, Map<String, Object> properties) throws IOException {
        throw new UserException("cannot read \"" + name.text() + "\" here.");
    }

    /**
     * Enters a local file that the stage reads by itself, such as a model, in the catalog as a dataset. See {@link FieldFlow#consults}.
     *
     * @param property the one that holds the file's path, which as it is written also names the dataset
     * @param details more for the catalog to show, such as {@code format}
     */
    default void describeFile(String property, Map<String, String> details) {}

    /** What the stage's {@link Guessing#verify} last learned in this run, if it is being planned again. */
    Optional<Serializable> learned();

    /** Some values that a field of the input will have, for a first guess. There are none after a shuffle or a union. */
    List<Object> sample(FieldRef field);

    /**
     * Says that the stage stores a field as text. If the field's type is a guess from text, the pipeline is planned again with that
     * column read as it is written, so that {@code TRUE} does not become {@code true}, nor {@code NA} null.
     */
    default void wantAsText(Field field) {}

    /** What a stage that guesses a column's type puts in {@link Field#guesses}. It is empty if a later stage wants the column as text. */
    default Optional<Field.Guess> guess(String column) {
        return Optional.of(new Field.Guess("", column));
    }

    /** A parameter's value. If there is none by that name, the problem is reported and the result is empty. */
    Optional<Object> parameter(String name, Location location);

    /** The zone in which a timestamp without one is read. */
    ZoneId zone();

    /** Where a property's value stands, or the stage if it was left out. */
    Location locate(String property);

    /** Reports a problem. The message continues "stage NAME", as in {@code has no port "x".} */
    void error(Location location, String message);

    /**
     * Reports a problem that comes from the input's types. Where those are a guess from a sample, a run looks at the
     * whole input before it gives up.
     */
    void typeError(Location location, String message);

    /** Tells the user of something that does not stop the run. */
    void warning(Location location, String message);

    /** Binds a path to a schema. If it leads nowhere, the problem is reported and the result reads as null. */
    FieldRef field(Schema schema, FieldPath path, Location location);

    /** As for a path, but a field that is called exactly this text wins. */
    default FieldRef field(Schema schema, Name name) {
        return field(schema, path(schema, name.text()), name.location());
    }

    /** The path that a text from a list or a map key means. */
    static FieldPath path(Schema schema, String text) {
        return schema.find(text) >= 0 ? FieldPath.of(text) : FieldPath.parse(text);
    }
}

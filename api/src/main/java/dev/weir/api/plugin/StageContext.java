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

    /** Returns a rough estimate of the number of records in an input, or empty if there is no estimate, as for a stream. */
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
     * Registers a local file that the stage reads by itself, such as a model, as a dataset in the catalog. See {@link FieldFlow#consults}.
     *
     * @param property the name of the property that holds the file's path. The path, as written, also names the dataset
     * @param details further facts for the catalog to show, such as {@code format}
     */
    default void describeFile(String property, Map<String, String> details) {}

    /** What the stage's {@link Guessing#verify} last learned in this run, if it is being planned again. */
    Optional<Serializable> learned();

    /** Returns sample values of an input field, on which to base a first guess. The list is empty after a shuffle or a union. */
    List<Object> sample(FieldRef field);

    /**
     * Says that the stage stores a field as text. If the field's type is a guess from text, the pipeline is planned again with that
     * column read as it is written, so that {@code TRUE} does not become {@code true}, nor {@code NA} null.
     */
    default void wantAsText(Field field) {}

    /**
     * Returns the entry for {@link Field#guesses} when this stage guesses the type of a text column. Returns empty if a later stage has
     * asked for the column {@linkplain #wantAsText as text}, in which case its type should not be guessed.
     */
    default Optional<Field.Guess> guess(String column) {
        return Optional.of(new Field.Guess("", column));
    }

    /** A parameter's value. If there is none by that name, the problem is reported and the result is empty. */
    Optional<Object> parameter(String name, Location location);

    /** Returns the time zone in which timestamps without a zone are interpreted. */
    ZoneId zone();

    /** Returns the location of a property's value in the pipeline file, or the location of the stage if the property was left out. */
    Location locate(String property);

    /** Reports a problem. The message is shown after the words "stage NAME" and should continue them, as in {@code has no port "x".} */
    void error(Location location, String message);

    /**
     * Reports a problem that is caused by the input's types. If those types were guessed from a sample, the run scans the whole input
     * before it fails.
     */
    void typeError(Location location, String message);

    /** Tells the user of something that does not stop the run. */
    void warning(Location location, String message);

    /** Binds a path to a schema. If the schema has no such field, the problem is reported and the returned reference always reads null. */
    FieldRef field(Schema schema, FieldPath path, Location location);

    /** Binds a name to a schema. The name refers to the top-level field of that name if there is one, and is otherwise parsed as a path. */
    default FieldRef field(Schema schema, Name name) {
        return field(schema, path(schema, name.text()), name.location());
    }

    /** Returns the path of the top-level field with this name if the schema has one, and otherwise parses the text as a path. */
    static FieldPath path(Schema schema, String text) {
        return schema.find(text) >= 0 ? FieldPath.of(text) : FieldPath.parse(text);
    }
}

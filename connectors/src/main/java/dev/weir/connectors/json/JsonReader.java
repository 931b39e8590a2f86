package dev.weir.connectors.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.api.BadRecordException;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Shape;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.input.FileSplit;
import dev.weir.connectors.text.BatchedReader;
import dev.weir.connectors.text.Lines;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.spelling.Amount;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one split of a JSON or a JSON Lines file. A record that fits the guessed types is only checked by {@link Skim}, and not parsed. Any
 * other record is parsed in full, and widens the guess.
 */
final class JsonReader extends BatchedReader {

    private final JsonSource source;

    private final ByteWindow window;
    private final JsonGuess guess;
    private final Shape shape;
    private final Members members;
    private final ObjectSkimmer skimmer;
    private boolean stale;

    private int start;
    private int end;

    /**
     * @param guess the root guess, which this reader updates in place
     * @param task the running task, or null when the driver samples the file
     */
    JsonReader(JsonSource source, FileSplit split, ByteWindow window, JsonGuess guess, @Nullable TaskContext task) {
        super(
                source.isLines() ? new Lines(window, split) : new JsonDocuments(window, source.records()),
                split,
                source.schema().shape(),
                task);
        this.source = source;
        this.window = window;
        this.guess = guess;
        this.shape = source.schema().shape();
        boolean[] needed = new boolean[task == null ? 0 : shape.size()];
        for (int slot = 0; task != null && slot < needed.length; slot++) {
            needed[slot] = task.neededSlots().get(slot);
        }
        this.members = new Members(shape.size());
        // A document's objects and arrays may have line breaks in them, and so cannot be written as they are.
        ObjectSkimmer.Nested nested = source.isLines() ? ObjectSkimmer.Nested.ALL : ObjectSkimmer.Nested.NONE;
        this.skimmer = new ObjectSkimmer(guess, source.declared(), source.zone(), needed, nested, members);
        this.stale = task == null;
    }

    @Override
    protected boolean add(int row, Output output) throws IOException {
        start = framing.start();
        end = framing.end();
        members.start(window.bytes(), row);
        boolean filled;
        try {
            filled = readLine(true);
        } catch (BadRecordException e) {
            members.undo();
            if (framing instanceof JsonDocuments documents && e.code().equals("json")) {
                documents.requireWellFormed();
            }
            throw withLikelyCause(e);
        }
        if (stale) {
            members.undo();
            output.guessFailed();
        }
        return filled && !stale;
    }

    @Override
    protected Vector[] take(byte[] array, int size) {
        return members.take(size);
    }

    private BadRecordException withLikelyCause(BadRecordException fault) {
        boolean returnsOnly = source.isLines()
                && fault.code().equals("json")
                && framing.raw().toString().contains("}\r{");
        return returnsOnly
                ? new BadRecordException(
                        "json",
                        "the lines end in a carriage return with no line feed. Read the file with `format: json`")
                : fault;
    }

    /**
     * Adds the line's members, and returns false if it is blank. The members are useless if the guess no longer matches the planned schema.
     */
    private boolean readLine(boolean first) {
        members.undo();
        if (skimmer.add(window.bytes(), start, end)) {
            return true;
        }
        // If parsing the line widened the guess, read it again, so that it gives the same result as a later line like
        // it would.
        return holdsObject() && (!readWhole() || !first || stale || readLine(false));
    }

    /**
     * Returns true if the line starts a JSON object, and false if it is blank.
     *
     * @throws BadRecordException if the line holds anything else
     */
    private boolean holdsObject() {
        try (JsonParser parser = JsonValues.parser(window.bytes(), start, end - start)) {
            JsonToken token = parser.nextToken();
            if (token != null && token != JsonToken.START_OBJECT) {
                throw new BadRecordException(
                        "json",
                        source.isLines()
                                ? "the line is not a JSON object. JSON Lines has one on each line, and an array needs `format: json`"
                                : "the value is not a JSON object");
            }
            return token != null;
        } catch (IOException e) {
            throw JsonValues.malformed(e);
        }
    }

    static @Nullable Object convert(@Nullable Object value, Type type, String name, ZoneId zone) {
        try {
            boolean blank = Text.EMPTY.equals(value)
                    && !type.is(Type.Kind.STRING)
                    && !type.is(Type.Kind.ANY)
                    && !type.is(Type.Kind.BYTES);
            return blank ? null : Amount.cast(value, type, zone);
        } catch (BadRecordException e) {
            throw e.inField(name);
        }
    }

    /** Parses the line in full and adds its members. Returns whether the guess changed. */
    private boolean readWhole() {
        Map<?, ?> parsed = (Map<?, ?>) requireNonNull(JsonValues.parse(new Text(window.bytes(), start, end - start)));
        Map<String, @Nullable Object> record = new LinkedHashMap<>();
        Map<String, @Nullable Object> undeclared = new LinkedHashMap<>();
        parsed.forEach((key, value) -> {
            Type type = source.declared().get(key.toString());
            record.put(key.toString(), type == null ? value : convert(value, type, key.toString(), source.zone()));
            undeclared.put(key.toString(), type == null ? value : null);
        });
        boolean learned = guess.learnRecord(undeclared);
        stale = stale
                || (learned && !source.fields(guess).equals(source.schema().fields()));
        if (!stale) {
            record.forEach((name, value) -> members.addBuilt(shape.indexOf(name), value));
        }
        return learned;
    }

    @Override
    public Serializable finding() {
        return stale ? guess : JsonGuess.root();
    }
}

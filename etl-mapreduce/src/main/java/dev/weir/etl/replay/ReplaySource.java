package dev.weir.etl.replay;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.io.Marked;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.values.Suggestions;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A source of the records that a stage once rejected, which feeds them to that stage again. With no records, it replaces an input that a
 * replay does not read.
 */
public class ReplaySource implements Source {
    private static final long serialVersionUID = 1;

    private final Schema schema;
    private final ZoneId zone;
    private final transient Part records;

    private record Part(List<Text> records) implements Split {
        @Override
        public long bytes() {
            return records.stream().mapToLong(Text::length).sum();
        }
    }

    /**
     * @param records the records, each a JSON object. They are sent to the tasks inside the split
     * @throws UserException if a record does not fit the schema
     */
    public ReplaySource(Schema schema, List<Text> records, ZoneId zone) {
        this.schema = schema;
        this.zone = zone;
        this.records = new Part(records);
        records.forEach(this::slotsOf);
    }

    /** Returns a source that has no records, and only makes the run publish the given mark. */
    public static ReplaySource publishing(Marked mark, ZoneId zone) {
        return new Marking(mark, zone);
    }

    private static final class Marking extends ReplaySource implements Marked {
        private static final long serialVersionUID = 1;

        private final transient Marked mark;

        Marking(Marked mark, ZoneId zone) {
            super(Schema.EMPTY, List.of(), zone);
            this.mark = mark;
        }

        @Override
        public String markPath() {
            return mark.markPath();
        }

        @Override
        public String markBefore() {
            return mark.markBefore();
        }

        @Override
        public String markAfter() {
            return mark.markAfter();
        }
    }

    /** Returns the members of a JSON object, or empty if the text is not a JSON object. */
    public static Optional<Map<?, ?>> parse(Text json) {
        try {
            return JsonValues.parse(json) instanceof Map<?, ?> members ? Optional.of(members) : Optional.empty();
        } catch (BadRecordException e) {
            return Optional.empty();
        }
    }

    private @Nullable Object[] slotsOf(Text json) {
        @Nullable Object[] slots = new Object[schema.size()];
        Arrays.fill(slots, RawJson.ABSENT);
        String record = "cannot replay " + Values.describe(json);
        parse(json)
                .orElseThrow(() -> new UserException(record + ", which is not a JSON object."))
                .forEach((name, value) -> {
                    int slot = schema.indexOf(name.toString());
                    if (slot < 0) {
                        throw new UserException(record + ", whose field \"" + name + "\" is not one of its input's."
                                + Suggestions.hint(name.toString(), schema.names()));
                    }
                    try {
                        slots[slot] = Casts.EXACT.cast(value, schema.field(slot).type(), zone);
                    } catch (BadRecordException e) {
                        throw new UserException(
                                record + ": " + e.inField(name.toString()).reason() + ".", e);
                    }
                });
        return slots;
    }

    @Override
    public long bytes() {
        return records.bytes();
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) {
        return records.records().isEmpty() ? List.of() : List.of(records);
    }

    @Override
    public String describe(String file, long offset, Configuration configuration) {
        return "replayed record " + (offset + 1);
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) {
        List<Text> all = ((Part) split).records();
        return new SplitReader() {
            private int next;

            @Override
            public boolean read(Output output) throws IOException {
                for (int end = Math.min(all.size(), next + task.batchRows()); next < end; next++) {
                    output.emit(new Event(schema.shape(), slotsOf(all.get(next)), task.metadata()));
                }
                return next < all.size();
            }

            @Override
            public long bytesRead() {
                return 0;
            }

            @Override
            public String file() {
                return "rejects";
            }

            @Override
            public long offset() {
                return next;
            }

            @Override
            public Serializable finding() {
                return true;
            }

            @Override
            public void close() {}
        };
    }
}

package dev.weir.transforms.python;

import dev.weir.api.BadRecordException;
import dev.weir.api.Batching;
import dev.weir.api.Destroyable;
import dev.weir.api.Emitter;
import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.values.Suggestions;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Calls a Python function for the records of one task. The process starts with the first batch, so a task with no records needs no Python.
 */
final class Calls implements Batching<Event, Event>, Destroyable {
    private static final int BATCH_RECORDS = 1000;
    private static final int BATCH_BYTES = 1 << 20;

    private final Program program;
    private final Schema schema;
    private final ZoneId zone;
    private final TaskContext task;
    private final List<Event> held = new ArrayList<>();
    private final ByteWriter request = new ByteWriter();
    private @Nullable Worker worker;
    private boolean failed;

    Calls(Program program, Schema schema, ZoneId zone, TaskContext task) {
        this.program = program;
        this.schema = schema;
        this.zone = zone;
        this.task = task;
    }

    @Override
    public void transform(Event event, Emitter<Event> emitter) throws IOException {
        Object record = Wire.encode(event.toMap());
        request.writeByte(held.isEmpty() ? '[' : ',');
        JsonWriter.write(record, request);
        held.add(event);
        if (held.size() == BATCH_RECORDS || request.size() > BATCH_BYTES) {
            flush(emitter);
        }
    }

    @Override
    public void flush(Emitter<Event> emitter) throws IOException {
        request.writeAscii("]\n");
        try {
            // After a failure, send nothing more: the run will fail anyway, and replies would no longer match their
            // records.
            if (!held.isEmpty() && !failed) {
                failed = true;
                Worker ready = worker();
                ready.send(request.toByteArray());
                for (Event event : held) {
                    answer(event, ready.receive(() -> "on the record " + Values.describe(event.toMap())), emitter);
                }
                failed = false;
            }
        } finally {
            held.clear();
            request.clear();
        }
    }

    private Worker worker() throws IOException {
        if (worker == null) {
            worker = new Worker(program, task);
            if (JsonValues.parse(worker.receive(() -> "while it loaded " + program.function())) instanceof Text error) {
                throw new UserException("Python cannot load " + program.function() + ": " + error);
            }
        }
        return worker;
    }

    /** Emits all the results of one input record, or rejects it and emits none, so that a rejected record can safely be replayed. */
    private void answer(Event input, Text reply, Emitter<Event> emitter) throws IOException {
        List<Event> results;
        try {
            if (reply.length() > Limits.RECORD_BYTES) {
                throw new BadRecordException(
                        "python",
                        "the function's result is longer than the limit of " + (Limits.RECORD_BYTES >> 20) + " MB");
            } else if (!(JsonValues.parse(reply) instanceof List<?> records)) {
                throw new BadRecordException("python", String.valueOf(JsonValues.parse(reply)));
            } else {
                results = records.stream()
                        .map(record -> event((Map<?, ?>) record, input.getMetadata()))
                        .toList();
            }
        } catch (BadRecordException e) {
            emitter.emitError(e.rejecting(input));
            return;
        }
        for (Event result : results) {
            emitter.emit(result);
        }
    }

    private Event event(Map<?, ?> record, EventMetadata metadata) {
        @Nullable Object[] slots = new Object[schema.size()];
        Arrays.fill(slots, RawJson.ABSENT);
        record.forEach((key, value) -> {
            int slot = schema.indexOf(key.toString());
            Type type = slot < 0 ? Type.NULL : schema.field(slot).type();
            if (slot < 0 || (type.is(Type.Kind.NULL) && value != null)) {
                throw new UserException("the function gave a value to \"" + key + "\". Declare its type in `fields`."
                        + Suggestions.nearest(
                                        key.toString(),
                                        schema.without(key.toString()).names())
                                .map(near -> " Or did you mean \"" + near + "\"?")
                                .orElse(""));
            }
            try {
                slots[slot] = Casts.EXACT.cast(Wire.decode(value), type, zone);
            } catch (BadRecordException e) {
                throw e.inField(key.toString());
            }
        });
        return new Event(schema.shape(), slots, metadata);
    }

    @Override
    public void destroy() {
        if (worker != null) {
            worker.stop();
        }
    }
}

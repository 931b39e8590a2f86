package dev.weir.etl.task;

import dev.weir.api.BadRecordException;
import dev.weir.api.InvalidEntry;
import dev.weir.api.PreviewContext;
import dev.weir.api.PreviewEmitter;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Shape;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.plan.Step;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.EventBuffer;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A stage's outputs: counts what goes out, shows it to a preview, and hands it to each reader. Events that are emitted one by one
 * wait in a buffer until there is a batch of them, or until something must come after them.
 */
final class TrackedEmitter implements BatchEmitter {
    private static final int TICK_BYTES_PER_ROW = 16;
    private static final int MAX_SHOWN_CHARACTERS = 500;

    private final TaskScope task;
    private final int index;
    private final Step step;
    private final int main;
    private final Shape shape;
    private final TrackedTransform[][] ports;
    private final TrackedTransform[] rejects;
    private final StageCounts counts;
    private final @Nullable EventBuffer[] buffers;
    private RecordPosition place = RecordPosition.NONE;

    /** Null when no preview is running. */
    private final @Nullable PreviewEmitter preview;

    private final boolean showsRecords;

    TrackedEmitter(
            TaskScope task, int index, TrackedTransform[][] ports, TrackedTransform[] rejects, PreviewContext context) {
        this.task = task;
        this.index = index;
        this.step = task.plan().steps().get(index);
        this.shape = step.schema().shape();
        this.main = step.portNames().indexOf(StagePlan.MAIN);
        this.ports = ports;
        this.rejects = rejects;
        this.buffers = new EventBuffer[ports.length];
        this.counts = task.counts(index);
        this.preview = context.isPreviewEnabled() ? context.getPreviewEmitter() : null;
        this.showsRecords = context.showsRecordsOf(step.name());
    }

    /** Sets the input position that is attached to the records which the stage emits or rejects one by one. */
    void emitsFrom(RecordPosition current) {
        place = current;
    }

    @Override
    public void emit(Event value) throws IOException {
        emit(main, value);
    }

    @Override
    public void emit(int port, Event value) throws IOException {
        Event event = value.shape() == shape || isState(port) ? value : conform(value);
        EventBuffer buffer = buffers[port];
        if (buffer == null) {
            buffer = new EventBuffer(event.shape(), task.batchRows());
            buffers[port] = buffer;
        }
        String file = place.file();
        if (!buffer.accepts(file)) {
            flush();
        }
        buffer.add(event, file, place.offset());
        if (buffer.isFull()) {
            send(port, buffer.take());
        }
    }

    private boolean isState(int port) {
        return step.portNames().get(port).startsWith(Step.STATE);
    }

    @Override
    public void emit(Batch batch) throws IOException {
        emit(main, batch);
    }

    @Override
    public void emit(int port, Batch batch) throws IOException {
        if (batch.shape() != shape && !isState(port) && !batch.shape().names().equals(shape.names())) {
            throw new IllegalStateException("Stage \"" + step.name() + "\" emitted a batch with the fields "
                    + batch.shape().names() + ", and the schema of its plan lists " + shape.names());
        }
        flush();
        if (batch.count() > 0) {
            send(port, batch);
        }
    }

    /** Sends the events that wait in the buffers. */
    void flush() throws IOException {
        for (int port = 0; port < buffers.length; port++) {
            EventBuffer buffer = buffers[port];
            if (buffer != null && !buffer.isEmpty()) {
                send(port, buffer.take());
            }
        }
    }

    private void send(int port, Batch batch) throws IOException {
        if (!isState(port)) {
            counts.out += step.isOutput() ? batch.count() : 0;
            // A stage may emit very many records for one input, as a join does for a hot key, and the task must still
            // report progress.
            task.tick(preview == null ? (long) TICK_BYTES_PER_ROW * batch.count() : Integer.MAX_VALUE);
            boolean hasPorts = step.portNames().size() > 1 || main < 0;
            for (int i = 0;
                    preview != null && (showsRecords || hasPorts) && step.isOutput() && i < batch.count();
                    i++) {
                preview.emit(
                        step.name(),
                        PreviewEmitter.OUTPUT,
                        batch.event(batch.selection().rows()[i]));
                if (hasPorts) {
                    preview.emit(
                            step.name(), PreviewEmitter.PORTS, step.portNames().get(port));
                }
            }
        }
        for (TrackedTransform reader : ports[port]) {
            reader.transform(batch);
        }
    }

    /** Reorders an event's fields to match the stage's schema, since later stages have bound their field paths to that schema's slots. */
    private Event conform(Event event) {
        Shape actual = event.shape();
        int[] sources = new int[shape.size()];
        int found = 0;
        for (int slot = 0; slot < sources.length; slot++) {
            sources[slot] = actual.indexOf(shape.names().get(slot));
            found += sources[slot] < 0 ? 0 : 1;
        }
        for (int slot = 0; found < actual.size() && slot < actual.size(); slot++) {
            if (shape.indexOf(actual.names().get(slot)) < 0 && !RawJson.isAbsent(event.slot(slot))) {
                throw new IllegalStateException("Stage \"" + step.name() + "\" emitted the field \""
                        + actual.names().get(slot) + "\", which the schema of its plan does not list");
            }
        }
        return event.project(shape, sources);
    }

    @Override
    public void emitError(InvalidEntry<Event> entry) throws IOException {
        reject(entry, place);
    }

    @Override
    public void reject(Batch input, int row, BadRecordException reason) throws IOException {
        reject(reason.rejecting(input.event(row)), RecordPosition.of(input, row));
    }

    private void reject(InvalidEntry<Event> entry, RecordPosition at) throws IOException {
        reject(entry, entry.record().toMap(), entry.record().getMetadata(), at, false);
    }

    /** Notes that this stage has thrown an unexpected exception, so that the task's failure can name the stage. */
    void crashed(Throwable failure) {
        task.crashedIn(index, failure);
    }

    /** Fails the run in the name of this stage. */
    void fail(UserException fault) throws IOException {
        flush();
        task.fault(index, false, fault.reason(), place);
    }

    @Override
    public void fail(Batch input, int row, UserException fault) throws IOException {
        flush();
        task.fault(index, false, fault.reason(), RecordPosition.of(input, row));
    }

    /** Rejects raw text that a source could not parse into an event. */
    void emitUnread(InvalidEntry<Text> entry) throws IOException {
        reject(entry, entry.record(), EventMetadata.at(task.plan().started()), place, true);
    }

    /**
     * @param isUnread whether the record is text that a source could not parse. Only such a reject has {@code file} and {@code offset}
     *     fields
     */
    private void reject(
            InvalidEntry<?> entry, Object record, EventMetadata metadata, RecordPosition at, boolean isUnread)
            throws IOException {
        flush();
        Object file = isUnread ? Text.of(at.file()) : RawJson.ABSENT;
        Object offset = isUnread ? (Object) at.offset() : RawJson.ABSENT;
        counts.reject(entry.code());

        // Secrets are hidden only in the message. The record stays as it is, since it is data that a later stage may
        // repair.
        Text message = Text.lenient(task.plan().secrets().hide(entry.message()));
        Object[] slots = {Text.of(step.name()), Text.of(entry.code()), message, record, file, offset};
        Event reject = new Event(PlannedStage.HANDLED.shape(), slots, metadata);
        if (preview != null) {
            preview.emit(step.name(), PreviewEmitter.ERRORS, reject);
        }
        if (step.rejects().readers().isEmpty() || step.rejects().unexpected()) {
            task.fault(index, true, entry.message() + identify(record, entry.code(), at), at);
        } else {
            Shape wanted = step.rejects().schema().shape();
            EventBuffer one = new EventBuffer(wanted, 1);
            one.add(new Event(wanted, slots, metadata), at.file(), at.offset());
            Batch batch = one.take();
            for (TrackedTransform reader : rejects) {
                reader.transform(batch);
            }
        }
    }

    /**
     * Returns the text to add to an error message so that the user can find the record. A record that has been through a shuffle has no
     * line in a file, so its values are shown. Fields that no stage needs arrive as null, and nulls are therefore left out.
     */
    private String identify(Object record, String code, RecordPosition at) {
        if (record instanceof Map<?, ?> fields && at.file().isEmpty()) {
            Map<?, ?> known = new LinkedHashMap<>(fields);
            known.values().removeIf(Objects::isNull);
            return ", in the record "
                    + StringUtils.abbreviate(
                            task.plan().secrets().hide(JsonWriter.toText(known).toString()), MAX_SHOWN_CHARACTERS);
        }
        return record instanceof Text && code.equals("cells") ? ": " + Values.describe(record) : "";
    }
}

package dev.weir.preview.sample;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.schema.Schema;
import dev.weir.etl.graph.DriverContext;
import dev.weir.etl.graph.DriverTransform;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the keys that a source's record would have at one input of a join. It runs the stages that work record by record. Where a stage
 * emits nothing, and across a shuffle, it copies each field from the field that it is computed from, which is right for keys. A wrong
 * answer only makes a sample less useful.
 */
final class JoinKeyTracer implements Closeable {
    private final Map<String, List<Reader>> readers = new HashMap<>();
    private final List<DriverTransform> resources = new ArrayList<>();
    private final Set<ByteBuffer> keys = new HashSet<>();
    private final KeyedOperator.Sender sender;

    /**
     * The steps left for tracing the current record. The limit keeps keys that multiply through many branches from taking unbounded time.
     */
    private int stepsLeft;

    private record Reader(PlannedStage stage, int[] origins, Optional<DriverTransform> transform) {}

    JoinKeyTracer(Pipeline pipeline, PlannedStage join, int input, EventMetadata metadata) throws IOException {
        Port end = join.inputs().get(input);
        readers.put(end.stage(), new ArrayList<>(List.of(new Reader(join, new int[0], Optional.empty()))));
        for (int i = pipeline.stages().size() - 1; i >= 0; i--) {
            PlannedStage stage = pipeline.stages().get(i);
            for (int from = 0;
                    readers.containsKey(stage.name()) && from < stage.inputs().size();
                    from++) {
                if (!stage.inputs().get(from).isErrors()) {
                    readers.computeIfAbsent(stage.inputs().get(from).stage(), name -> new ArrayList<>())
                            .add(reader(stage, from, metadata));
                }
            }
        }
        if (end.isErrors()) {
            readers.clear();
        }
        // With no slot needed, the sender writes nothing but the key. An empty key is a null one.
        sender = join.asKeyed().sender(new DriverContext(Schema.EMPTY, metadata), input, (hash, key, value) -> {
            if (key.size() > 0) {
                keys.add(ByteBuffer.wrap(key.toByteArray()));
            }
        });
    }

    private Reader reader(PlannedStage stage, int input, EventMetadata metadata) {
        Schema from = stage.inputSchemas().get(input);
        int[] origins = stage.plan().schema().fields().stream()
                .mapToInt(field -> stage.plan().flow().origins(field.name()).stream()
                        .filter(origin -> origin.input() == input)
                        .mapToInt(origin -> from.indexOf(origin.field()))
                        .filter(slot -> slot >= 0
                                && from.field(slot).type().common(field.type()).equals(Optional.of(field.type())))
                        .findFirst()
                        .orElse(-1))
                .toArray();
        Optional<DriverTransform> transform;
        try {
            transform = stage.isTransform()
                    ? Optional.of(new DriverTransform(
                            stage.asTransform(), input, stage.plan().schema(), metadata))
                    : Optional.empty();
        } catch (IOException | RuntimeException | LinkageError e) {
            transform = Optional.empty();
        }
        transform.ifPresent(resources::add);
        return new Reader(stage, origins, transform);
    }

    /** Returns the join keys that a source's record leads to. The next call reuses the returned set. */
    Set<ByteBuffer> keys(String source, Event event) throws IOException {
        keys.clear();
        stepsLeft = 10_000;
        pass(source, event);
        return keys;
    }

    private void pass(String from, Event event) throws IOException {
        for (Reader reader : stepsLeft-- > 0 ? readers.getOrDefault(from, List.of()) : List.<Reader>of()) {
            if (readers.containsKey(reader.stage().name())) {
                for (Event next : through(reader, event)) {
                    pass(reader.stage().name(), next);
                }
            } else {
                send(event);
            }
        }
    }

    private void send(Event event) throws IOException {
        try {
            sender.send(event);
        } catch (BadRecordException e) {
            // The record has no key. The preview's own run shows why.
        }
    }

    private static List<Event> through(Reader reader, Event event) {
        List<Event> emitted =
                reader.transform().map(transform -> transform.apply(event)).orElse(List.of());
        return emitted.isEmpty()
                ? List.of(event.project(reader.stage().plan().schema().shape(), reader.origins()))
                : emitted;
    }

    @Override
    public void close() throws IOException {
        for (DriverTransform resource : resources) {
            resource.close();
        }
    }
}

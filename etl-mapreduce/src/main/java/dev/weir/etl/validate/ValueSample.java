package dev.weir.etl.validate;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.event.FieldRef;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Shape;
import dev.weir.api.value.Text;
import dev.weir.etl.graph.DriverContext;
import dev.weir.etl.graph.DriverTransform;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.values.io.SourceReader;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;

/** Samples the values that reach a stage in one field. It reads the first records of the source, and runs the transforms on the way. */
final class ValueSample implements SplitReader.Output {
    /** How many of the source's records are read, at least. */
    private static final int SAMPLED_RECORDS = 1000;

    private static final int MOST_VALUES = 10_000;

    private final Map<String, PlannedStage> planned;
    private final FieldRef field;
    private final List<Object> values = new ArrayList<>();

    /** The transforms between the source and the stage, in the order in which a record meets them. */
    private final Deque<Hop> path = new ArrayDeque<>();

    private Shape sourceShape = Schema.EMPTY.shape();
    private int seen;

    /** @param port says whether an output of the transform leads on to the stage */
    private record Hop(DriverTransform transform, Predicate<OptionalInt> port) {}

    ValueSample(Map<String, PlannedStage> planned, FieldRef field) {
        this.planned = planned;
        this.field = field;
    }

    /**
     * Returns the sampled values. The list is empty unless the stage has one input, which leads back to a source through transforms alone.
     */
    List<Object> take(List<Port> inputs, Configuration configuration) {
        try {
            try {
                follow(inputs, EventMetadata.at(Instant.now()), configuration);
            } finally {
                for (Hop hop : path) {
                    hop.transform().close();
                }
            }
        } catch (IOException | RuntimeException e) {
            // The failure can be ignored, since a sample only saves a pass. The run meets the same fault, and reports
            // it with its position.
            return values;
        }
        return values;
    }

    private void follow(List<Port> last, EventMetadata metadata, Configuration configuration) throws IOException {
        for (List<Port> inputs = last; inputs.size() == 1 && !inputs.get(0).isErrors(); ) {
            PlannedStage feeder = planned.get(inputs.get(0).stage());
            if (feeder != null && feeder.isSource()) {
                sourceShape = feeder.plan().schema().shape();
                new SourceReader(
                                feeder.asSource(),
                                new DriverContext(feeder.plan().schema(), metadata),
                                configuration)
                        .read(this);
            }
            if (feeder == null || !feeder.isTransform()) {
                return;
            }
            int wanted = feeder.plan().ports().indexOf(inputs.get(0).name());
            int main = feeder.plan().ports().indexOf(StagePlan.MAIN);
            path.addFirst(new Hop(
                    new DriverTransform(feeder.asTransform(), 0, feeder.plan().schema(), metadata),
                    port -> port.orElse(main) == wanted));
            inputs = feeder.inputs();
        }
    }

    @Override
    public void emit(Event event) {
        if (seen++ >= MOST_VALUES) {
            return;
        }
        List<Event> events = List.of(DriverTransform.inShape(event, sourceShape));
        for (Hop hop : path) {
            events = events.stream()
                    .flatMap(each -> hop.transform().apply(each, hop.port()).stream())
                    .limit(MOST_VALUES)
                    .toList();
        }
        events.stream()
                .map(field::get)
                .filter(Objects::nonNull)
                .limit(MOST_VALUES - (long) values.size())
                .forEach(values::add);
    }

    @Override
    public void reject(BadRecordException reason, Text raw) {
        seen++;
    }

    @Override
    public void guessFailed() {
        seen = MOST_VALUES;
    }

    @Override
    public boolean wantsRecords() {
        return seen < SAMPLED_RECORDS;
    }
}

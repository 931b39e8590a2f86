package dev.weir.models.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.Transformation;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.plugin.Transform;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Values;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Turns each record into the bytes of its variables, which {@link TrainingSample#add} reads. Every record is checked here, so
 * whether one is rejected does not depend on whether it is drawn.
 *
 * @param skipsNulls whether a record with a null is counted and left out. Otherwise it is rejected
 */
record RowEncoder(List<Variable> variables, boolean skipsNulls) implements Transform {
    private static final String CODE = "train";
    private static final int MAX_CATEGORY_BYTES = 1000;

    @Override
    public Transformation<Event, Event> open(TaskContext task, int input) {
        ByteWriter row = new ByteWriter();
        return (event, emitter) -> {
            row.clear();
            for (Variable variable : variables) {
                Object value = variable.field().get(event);
                if (value == null && skipsNulls) {
                    task.metrics().count("skipped", 1);
                    return;
                } else if (value == null) {
                    throw new BadRecordException(
                                    CODE, "a model cannot learn from a null. Fill it first, or set `nulls: skip`")
                            .inField(variable.name());
                }
                try {
                    write(value, variable, row);
                } catch (BadRecordException e) {
                    throw e.inField(variable.name());
                }
            }
            emitter.emit(new Event(Sampling.ROW.shape(), new Object[] {row.toByteArray()}, task.metadata()));
        };
    }

    private static void write(Object value, Variable variable, ByteWriter row) {
        // The pmml stage converts a model's inputs in the same way.
        Object typed = Casts.EXACT.cast(value, variable.type(), ZoneOffset.UTC);
        if (typed instanceof Double number) {
            if (!Double.isFinite(number)) {
                throw new BadRecordException(CODE, "a model cannot learn from " + number);
            }
            // Adding zero turns a negative zero into a positive one, so that equal numbers have equal bytes.
            row.writeFixed(Double.doubleToLongBits(number + 0.0), Double.BYTES);
            return;
        }
        String category = String.valueOf(typed);
        byte[] bytes = category.getBytes(UTF_8);
        if (bytes.length > MAX_CATEGORY_BYTES) {
            throw new BadRecordException(CODE, "a category has at most " + MAX_CATEGORY_BYTES + " bytes");
        } else if (!Variable.fitsInXml(category)) {
            throw new BadRecordException(CODE, Values.describe(value) + " has a character that PMML cannot hold");
        }
        row.writeChunk(bytes, 0, bytes.length);
    }
}

package dev.weir.connectors.text;

import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.input.FileSplit;
import dev.weir.connectors.input.InputFile;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Reads each line of text files as a record with one field. */
public final class LineSource extends TextSource {
    private static final long serialVersionUID = 1;
    private static final Schema SCHEMA = Schema.of(new Field("line", Type.STRING));

    private LineSource(List<InputFile> inputs, TextFiles text) {
        super(inputs, text);
    }

    public static StagePlan plan(List<InputFile> inputs, TextFiles text) {
        return StagePlan.of(new LineSource(inputs, text), SCHEMA, new FieldFlow());
    }

    @Override
    public Map<String, String> details() {
        return Map.of("format", "text");
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException {
        FileSplit part = (FileSplit) split;
        Lines lines = new Lines(text().open(part.file(), part.start(), configuration), part);
        return new BatchedReader(lines, part, SCHEMA.shape(), task) {
            private final int[] starts = new int[task.batchRows()];
            private final int[] lengths = new int[task.batchRows()];

            @Override
            protected boolean add(int row, Output output) {
                starts[row] = lines.start();
                lengths[row] = lines.end() - lines.start();
                return true;
            }

            @Override
            protected Vector[] take(byte[] array, int size) {
                byte[][] arrays = new byte[size][];
                Arrays.fill(arrays, array);
                return new Vector[] {
                    new TextVector(arrays, Arrays.copyOf(starts, size), Arrays.copyOf(lengths, size), null)
                };
            }

            @Override
            public Serializable finding() {
                return true;
            }
        };
    }
}

package dev.weir.lake.table;

import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.connectors.input.FileSplit;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.typed.TypedReader;
import dev.weir.values.batch.BatchOutput;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Reads the files of a table. A file that its statistics or its partition rule out is not even opened. */
public class TableSource implements Source {
    private static final long serialVersionUID = 1;

    /** Columns are compressed, so the records are several times the size of their file. */
    private static final int EXPANSION = 4;

    private final transient TableScan scan;
    private final List<TableColumn> columns;
    private final Schema schema;
    private final ZoneId zone;

    /** The delete files that this task has loaded, or null before its first split. Each task has its own copy of the source. */
    private transient @Nullable DeleteCache cache;

    private record Part(TableFile data, int number, FileSplit split) implements Split {
        @Override
        public long bytes() {
            return split.bytes();
        }

        @Override
        public List<String> hosts() {
            return split.hosts();
        }

        @Override
        public void requireUnchanged(Configuration configuration) throws IOException {
            if (data.file().modified() != InputFile.OF_TABLE) {
                split.requireUnchanged(configuration);
            }
        }
    }

    public TableSource(TableScan scan) {
        this.scan = scan;
        this.columns = scan.columns();
        this.schema = scan.schema();
        this.zone = scan.zone();
    }

    /** Returns the scan. It is available only in the driver, since it is not serialized for the tasks. */
    public TableScan scan() {
        return scan;
    }

    public StagePlan plan() {
        return StagePlan.of(this, schema, new FieldFlow().rejects(!schema.equals(TableColumn.schemaOf(columns))));
    }

    @Override
    public long bytes() {
        return EXPANSION
                * scan.files().stream().mapToLong(file -> file.file().length()).sum();
    }

    @Override
    public boolean hasStoredTypes() {
        return true;
    }

    @Override
    public List<Path> files() {
        return scan.files().stream()
                .flatMap(file -> Stream.concat(
                        Stream.of(file.file().path()),
                        file.deletes().stream().flatMap(deletes -> deletes.files().stream())))
                .distinct()
                .toList();
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) throws IOException {
        List<Split> parts = new ArrayList<>();
        for (int number = 0; number < scan.files().size(); number++) {
            TableFile data = scan.files().get(number);
            List<Split> splits = new ArrayList<>();
            FileSplit.cut(
                    data.file(),
                    data.isSplittable() ? Math.max(1, splitBytes / EXPANSION) : Long.MAX_VALUE,
                    EXPANSION,
                    Map.of(),
                    splits);
            for (Split split : splits) {
                parts.add(new Part(data, number, (FileSplit) split));
            }
        }
        return parts;
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) {
        cache = cache == null ? new DeleteCache(task.memory()) : cache;
        Part part = (Part) split;
        return new Reader(
                part, new TableFileFormat(part.data(), columns, part.number(), zone, cache), task, configuration);
    }

    @Override
    public String describe(String file, long offset, Configuration configuration) {
        return FileSystems.show(new Path(file));
    }

    /** Opens its file only once it knows that some stage may want its rows. */
    private final class Reader implements SplitReader {
        private final Part part;
        private final TableFileFormat format;
        private final TaskContext task;
        private final Configuration configuration;
        private @Nullable TypedReader opened;

        Reader(Part part, TableFileFormat format, TaskContext task, Configuration configuration) {
            this.part = part;
            this.format = format;
            this.task = task;
            this.configuration = configuration;
        }

        @Override
        public boolean read(Output output) throws IOException {
            if (opened == null) {
                if (BatchOutput.wouldDrop(
                        output, slot -> part.data().range(schema.field(slot).name()))) {
                    if (part.split().start() == 0 && part.data().rows() > 0) {
                        task.metrics().count("skipped", part.data().rows());
                    }
                    return false;
                }
                Schema stored = TableColumn.schemaOf(columns);
                opened = new TypedReader(
                        format,
                        part.split(),
                        new TypedReader.Wanted(stored, schema, schema, zone),
                        task,
                        configuration);
            }
            return opened.read(output);
        }

        @Override
        public long bytesRead() {
            return opened == null ? 0 : opened.bytesRead();
        }

        @Override
        public String file() {
            return part.data().file().path().toString();
        }

        @Override
        public long offset() {
            return opened == null ? part.split().start() : opened.offset();
        }

        @Override
        public Serializable finding() {
            return Schema.EMPTY;
        }

        @Override
        public void close() throws IOException {
            if (opened != null) {
                opened.close();
            }
        }
    }
}

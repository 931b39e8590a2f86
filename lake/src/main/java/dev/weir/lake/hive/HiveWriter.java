package dev.weir.lake.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Destroyable;
import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.connectors.write.Partitioner;
import dev.weir.connectors.write.RecordFormat;
import dev.weir.lake.table.RowFitter;
import dev.weir.lake.table.TableColumn;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchWriter;
import dev.weir.values.batch.Rejects;
import dev.weir.values.convert.Values;
import dev.weir.values.io.FileStager;
import dev.weir.values.io.StagedFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Writes one task's rows as staged files of a Hive table, one for each partition. Its commit message has a line for each file. */
final class HiveWriter implements BatchWriter, Destroyable, Partitioner.Destination<String> {
    private static final int LONGEST_FOLDER = 255;

    private final HiveWrite write;
    private final List<TableColumn> columns;
    private final Schema all;
    private final Schema stored;
    private final RecordFormat format;
    private final String fileName;
    private final TaskContext task;
    private final Configuration configuration;
    private final RowFitter fitter;
    private final FileStager stager;
    private final Partitioner<String> partitioner;
    private int files;
    private String message = "";

    /** @param suffix what the names of its files end in, before the extension */
    HiveWriter(
            HiveWrite write,
            Path stagingFolder,
            String attempt,
            String suffix,
            TaskContext task,
            Configuration configuration) {
        HiveDefinition table = write.definition();
        this.write = write;
        this.columns = table.columns();
        this.all = TableColumn.schemaOf(columns);

        this.format = write.storage().writer(table.propertiesOf(table.table().getSd()), table.stored());
        this.stored = TableColumn.schemaToWrite(table.stored(), format);
        this.fileName = "-" + attempt + suffix + write.storage().extension();
        this.task = task;
        this.configuration = configuration;
        this.fitter = new RowFitter(
                write.change(),
                IntStream.range(0, columns.size())
                        .mapToObj(column -> columns.get(write.order().indexOf(column)))
                        .toList(),
                write.replaced(),
                task);
        this.stager = new FileStager(stagingFolder, attempt, task::temporaryFile, configuration);
        this.partitioner = new Partitioner<>(all, stored.size(), format.leastMemory(stored), this, task);
    }

    @Override
    public void write(Batch batch, Rejects rejects) throws IOException {
        int[] order = write.order().stream().mapToInt(Integer::intValue).toArray();
        fitter.fit(batch, rejects, rows -> partitioner.write(rows.project(all.shape(), order), rejects));
    }

    @Override
    public String partitionOf(Batch batch, int row) {
        List<String> values = new ArrayList<>();
        for (int slot = stored.size(); slot < all.size(); slot++) {
            Object value = batch.column(slot).value(row);
            String text = value == null
                    ? HiveDefinition.NULL_PARTITION
                    : TextDialect.spell(value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value)
                            .toString();
            if (value != null && (text.isEmpty() || text.equals(HiveDefinition.NULL_PARTITION))) {
                throw new UserException("Hive would read the partition of " + Values.describe(value)
                        + " back as null (field \"" + all.field(slot).name() + "\"). Give it another value, or null.");
            }
            values.add(text);
        }
        String name = HiveDefinition.nameOf(all.names().subList(stored.size(), all.size()), values);
        if (Stream.of(name.split("/")).anyMatch(level -> level.getBytes(UTF_8).length > LONGEST_FOLDER)) {
            throw new UserException("the partition " + Values.describe(Text.of(name)) + " has a name of more than "
                    + LONGEST_FOLDER + " bytes.");
        }
        return name;
    }

    @Override
    public RecordFormat.Writer open(String partition, long memory) throws IOException {
        Path folder = HiveCommit.usualFolder(write.location(configuration), partition);
        return format.open(
                stager.stage(FileSystems.child(folder, String.format(Locale.ROOT, "part-%05d", files++) + fileName)),
                stored,
                memory,
                configuration);
    }

    @Override
    public void finish() throws IOException {
        if (fitter.isWanted()) {
            partitioner.finish();
            message = StagedFile.format(stager.finish(() -> {
                try {
                    task.progress(1 << 20);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }));
        }
    }

    @Override
    public String commitMessage() {
        return message;
    }

    @Override
    public void destroy() throws IOException {
        partitioner.close();
    }
}

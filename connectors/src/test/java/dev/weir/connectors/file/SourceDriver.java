package dev.weir.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.BadRecordException;
import dev.weir.api.PreviewContext;
import dev.weir.api.StageMetrics;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.io.Source;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.csv.FixedWidths;
import dev.weir.connectors.csv.LineOptions;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchOutput;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/** Plays the engine's part for {@code read-file}: plans, reads every split, verifies, and plans again until the guesses hold. */
final class SourceDriver implements SourceContext, TaskContext, BatchOutput {
    private static final Configuration CONFIGURATION = new Configuration();

    final List<Event> events = new ArrayList<>();
    final List<String> rejects = new ArrayList<>();
    final List<String> problems = new ArrayList<>();
    final Map<String, Long> counts = new HashMap<>();

    /** The records and the rejects in the order that they came, each reject with its offset and its reason. */
    final List<String> sequence = new ArrayList<>();

    Schema schema;
    private Options options;
    private SplitReader current;
    int passes;
    private Optional<Serializable> learned = Optional.empty();

    /** The stage's properties, to be changed before reading. */
    static final class Options {
        Map<String, Type> schema = Map.of();
        String delimiter;
        Boolean header;
        String escape;
        boolean quotes = true;
        Long skipRows;
        Long skipAfterHeader;
        Long skipFooter;
        String comment;
        String entries;
        String sheet;
        String records;
        Map<String, Long> widths = Map.of();
        FixedWidths.Unit widthUnit;
        LineOptions.Rows repeatedHeader;
        LineOptions.Rows blankRows = LineOptions.Rows.SKIP;
        boolean checkLines = true;
        String dateFormat;
        String decimalSeparator;
        String encoding = "UTF-8";
        long splitBytes = 1 << 30;
        List<String> nullValues = List.of();
        int batchRows = TaskContext.DEFAULT_BATCH_ROWS;

        /** Whether the fields are needed only in the records of rejects. */
        boolean onlyForRejects;
    }

    static SourceDriver read(Path path, Consumer<Options> settings) throws IOException {
        Options options = new Options();
        settings.accept(options);
        ReadFile.Config config = new ReadFile.Config(
                path.toString(),
                Optional.of(Format.FIXED).filter(fixed -> !options.widths.isEmpty()),
                options.schema,
                Optional.ofNullable(options.delimiter),
                options.quotes,
                Optional.ofNullable(options.escape),
                Optional.ofNullable(options.header).map(has -> has ? ReadFile.Header.TRUE : ReadFile.Header.FALSE),
                Optional.ofNullable(options.skipRows),
                Optional.ofNullable(options.skipAfterHeader),
                Optional.ofNullable(options.skipFooter),
                Optional.ofNullable(options.comment),
                Optional.ofNullable(options.repeatedHeader),
                options.blankRows,
                options.checkLines,
                options.nullValues,
                Optional.ofNullable(options.dateFormat),
                Optional.ofNullable(options.decimalSeparator),
                options.encoding,
                ReadFile.IfMissing.FAIL,
                Optional.empty(),
                ReadFile.IfChanged.FAIL,
                Optional.empty(),
                Optional.ofNullable(options.entries),
                Optional.ofNullable(options.sheet),
                options.widths,
                Optional.ofNullable(options.widthUnit),
                Optional.ofNullable(options.records));
        SourceDriver driver = new SourceDriver();
        driver.options = options;
        do {
            driver.pass(config, options.splitBytes);
        } while (driver.learned.isPresent());
        return driver;
    }

    private void pass(ReadFile.Config config, long splitBytes) throws IOException {
        assertThat(++passes).isLessThan(10);
        StagePlan plan = new ReadFile().plan(config, this);
        Source source = (Source) plan.operator();
        schema = plan.schema();
        events.clear();
        rejects.clear();
        sequence.clear();
        counts.clear();
        List<Serializable> findings = new ArrayList<>();
        List<UserException> faults = new ArrayList<>();
        for (Source.Split split : source.splits(splitBytes, CONFIGURATION)) {
            try (SplitReader reader = source.open(split, this, CONFIGURATION)) {
                current = reader;
                try {
                    for (boolean more = true; more; ) {
                        more = reader.read(this);
                    }
                } catch (UserException e) {
                    faults.add(e);
                }
                findings.add(reader.finding());
            }
        }
        learned = source.verify(findings).map(dev.weir.api.plugin.Guessing.Revision::learned);
        if (learned.isEmpty() && !faults.isEmpty()) {
            throw faults.get(0);
        }
    }

    /** The records as JSON, with single quotes for double ones. */
    String json() {
        return events.stream()
                .map(Event::toString)
                .collect(Collectors.joining(" "))
                .replace('"', '\'');
    }

    @Override
    public void emit(Event event) {
        events.add(event);
    }

    /** Every other row is read from the decoded columns, so that both ways of reading a lazy one are tested. */
    @Override
    public void emit(Batch batch) {
        Vector[] columns = new Vector[batch.shape().size()];
        Arrays.setAll(columns, batch::column);
        Batch decoded = batch.with(batch.shape(), columns);
        for (int i = 0; i < batch.count(); i++) {
            int row = batch.selection().rows()[i];
            emit((events.size() % 2 == 0 ? decoded : batch).event(row));
            sequence.add(JsonWriter.toText(batch.event(row).toMap()).toString());
        }
    }

    @Override
    public int batchRows() {
        return options.batchRows;
    }

    @Override
    public BitSet usedSlots() {
        return options.onlyForRejects ? new BitSet() : neededSlots();
    }

    @Override
    public void reject(BadRecordException reason, Text raw) {
        rejects.add(reason.code() + ": " + raw);
        sequence.add(current.offset() + ": " + reason.reason());
    }

    @Override
    public void guessFailed() {}

    @Override
    public boolean wantsRecords() {
        return true;
    }

    @Override
    public Configuration configuration() {
        return CONFIGURATION;
    }

    @Override
    public Optional<Serializable> learned() {
        return learned;
    }

    @Override
    public void willList(org.apache.hadoop.fs.Path path) {}

    @Override
    public List<Schema> inputs() {
        return List.of();
    }

    @Override
    public List<String> inputNames() {
        return List.of();
    }

    @Override
    public Optional<Object> parameter(String name, Location location) {
        return Optional.empty();
    }

    @Override
    public ZoneId zone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Location locate(String property) {
        return new Location(0, "", 0);
    }

    @Override
    public void error(Location location, String message) {
        problems.add(message);
    }

    @Override
    public void typeError(Location location, String message) {
        problems.add(message);
    }

    @Override
    public void warning(Location location, String message) {
        problems.add(message);
    }

    @Override
    public FieldRef field(Schema input, FieldPath path, Location location) {
        throw new AssertionError("A source has no input");
    }

    @Override
    public int index() {
        return 0;
    }

    @Override
    public BitSet neededSlots() {
        BitSet all = new BitSet();
        all.set(0, schema.size());
        return all;
    }

    @Override
    public EventMetadata metadata() {
        return EventMetadata.at(Instant.EPOCH);
    }

    @Override
    public long memory() {
        return 0;
    }

    @Override
    public StageMetrics metrics() {
        return (name, delta) -> counts.merge(name, delta, Long::sum);
    }

    @Override
    public PreviewContext preview() {
        return PreviewContext.DISABLED;
    }

    @Override
    public Path temporaryFile() {
        throw new AssertionError("A source spills nothing");
    }

    @Override
    public void progress(long bytes) {}

    @Override
    public void log(String message) {}

    @Override
    public List<Object> sample(FieldRef field) {
        return List.of();
    }

    @Override
    public Predicate<Event> mayBeKept(Schema known) {
        return event -> true;
    }

    @Override
    public void report(Serializable finding) {}

    @Override
    public Schema addInput(Name dataset) {
        throw new UnsupportedOperationException();
    }

    @Override
    public StagePlan readStream(Name stream, Optional<String> view, Map<String, Object> more) {
        throw new UnsupportedOperationException();
    }

    @Override
    public StagePlan readDataset(Name dataset) {
        throw new UnsupportedOperationException();
    }
}

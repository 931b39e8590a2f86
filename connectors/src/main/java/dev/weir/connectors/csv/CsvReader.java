package dev.weir.connectors.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Shape;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteRange;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.input.FileSplit;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchOutput;
import dev.weir.values.batch.Origins;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads one split of a CSV file, and widens its own guesses where a cell does not fit them. */
final class CsvReader implements SplitReader {
    /** The most rows that one call of {@link #read} scans. The driver samples a file with a single call. */
    private static final int READ_ROWS = 4096;

    /** The position reported for any offset that has no record after it, so that splits which begin in a footer agree on it. */
    private static final long END = Long.MAX_VALUE;

    private final CsvSource source;
    private final FileSplit split;
    private final String file;
    private final @Nullable TaskContext task;
    private final Readings readings;
    private final Map<String, ColumnGuess> guesses;

    private final ByteWindow window;
    private final CsvScanner scanner;
    private final CellBatch cells;
    private final StrayLines strays;
    private final FileEnd end;
    private final boolean keepsBlankRows;
    private final boolean quotesEverything;
    private final int width;
    private final int spare;
    private final long begin;
    private final List<String> names;

    /** The readers of the columns. Declared columns come first, so that a rejected row widens no guess. */
    private final ColumnReader[] columns;

    /** For each of {@link #columns}, whether any cell could change its guess, because it has had no value yet or is ambiguous. */
    private final boolean[] undecided;

    private boolean stale;
    private long stop = -1;
    private long skipped;

    /** The error for a line that may not be data, or null until the reader meets such a line. */
    private @Nullable UserException doubt;

    /** The offset of the row that is being rejected or may not be data, or -1 if that is the scanner's current row. */
    private long earlierOffset = -1;

    /**
     * Where a reader started and stopped, and its guesses if it changed any.
     *
     * @param stop the offset of the first record that belongs to the next split, or -1 if the reader met a fault
     */
    record Finding(boolean firstOfFile, long begin, long stop, Map<String, ColumnGuess> columns)
            implements Serializable {}

    /**
     * @param guesses the guess for each column, which this reader updates in place
     * @param task the running task, or null when the driver samples the file
     */
    CsvReader(
            CsvSource source,
            FileSplit split,
            FileStart start,
            Map<String, ColumnGuess> guesses,
            @Nullable TaskContext task,
            Configuration configuration)
            throws IOException {
        CsvLayout layout = start.layout();
        this.source = source;
        this.split = split;
        this.file = split.file().id();
        this.task = task;
        this.guesses = guesses;
        this.readings = new Readings(
                source.options(),
                layout.dialect().delimiter() == source.known().delimiter()
                        ? 0
                        : layout.dialect().delimiter());
        this.width = layout.names().size();
        this.spare = layout.spare();
        this.names = columnNames(layout.names(), guesses);
        this.columns = columns().toArray(ColumnReader[]::new);
        this.undecided = new boolean[columns.length];
        for (int i = 0; i < columns.length; i++) {
            ColumnGuess guess = guess(columns[i].place().name());
            undecided[i] = !columns[i].isDeclared()
                    && !guess.isText()
                    && verdict(guess).reading() == null;
        }
        strays = new StrayLines(start, source.options().lines());
        end = new FileEnd(start, source.options().lines());
        quotesEverything = start.quotesEverything();
        keepsBlankRows = source.options().lines().blankRows() == LineOptions.Rows.KEEP;
        window = source.open(split, layout, configuration);
        // Until a probe has found the state, the guess is that the split's first line break is outside quotes.
        QuoteState state = source.known().starts().states().get(CsvKnowledge.Starts.key(split));
        new Tokenizer(layout.dialect()).skipToRow(window, state == null ? QuoteState.ROW_START : state);
        scanner = new CsvScanner(window, layout.dialect());
        int[] wanted =
                Stream.of(columns).mapToInt(column -> column.place().cell()).toArray();
        cells = new CellBatch(scanner, width, wanted, task == null ? TaskContext.DEFAULT_BATCH_ROWS : task.batchRows());
        begin = position();
    }

    /** Maps a file's column names to the source's spelling of them. A name that the source does not know yet is kept as it is. */
    static List<String> columnNames(List<String> names, Map<String, ColumnGuess> known) {
        Schema schema = new Schema(
                known.keySet().stream().map(name -> new Field(name, Type.ANY)).toList(), Schema.Extent.CLOSED);
        int[] positions = schema.match(names);
        return IntStream.range(0, names.size())
                .mapToObj(i -> positions[i] < 0
                        ? names.get(i)
                        : schema.field(positions[i]).name())
                .toList();
    }

    /** The columns that have to be read: those that a stage needs, and those that can reject their row. */
    private List<ColumnReader> columns() {
        Schema declared = CsvSource.declared(source.options());
        int[] declarations = declared.match(names);
        List<ColumnReader> checked = new ArrayList<>();
        List<ColumnReader> guessed = new ArrayList<>();
        for (int cell = 0; cell < width; cell++) {
            String name = names.get(cell);
            guesses.putIfAbsent(name, ColumnGuess.NOTHING);
            int slot = source.schema().indexOf(name);
            stale |= slot < 0;
            ColumnReader.Place place = new ColumnReader.Place(name, cell, slot, demand(slot));
            boolean needed = place.demand() != ColumnReader.Demand.NOTHING;
            Field field = declarations[cell] < 0 ? null : declared.field(declarations[cell]);
            if (field != null && (needed || !field.type().is(Type.Kind.STRING))) {
                checked.add(new ColumnReader(
                        place, field.type(), source.known().spellings().get(field.name()), true, source, readings));
            } else if (field == null && needed) {
                guessed.add(guessedColumn(place));
            }
        }
        checked.addAll(guessed);
        return checked;
    }

    private ColumnReader.Demand demand(int slot) {
        if (slot < 0 || task == null || task.usedSlots().get(slot)) {
            return ColumnReader.Demand.VALUES;
        }
        return task.neededSlots().get(slot) ? ColumnReader.Demand.REJECTS : ColumnReader.Demand.NOTHING;
    }

    private ColumnReader guessedColumn(ColumnReader.Place place) {
        ColumnGuess.Verdict verdict = verdict(guess(place.name()));
        return new ColumnReader(place, verdict.type(), verdict.reading(), false, source, readings);
    }

    private ColumnGuess guess(String name) {
        return requireNonNull(guesses.get(name));
    }

    private ColumnGuess.Verdict verdict(ColumnGuess guess) {
        return guess.verdict(source.known().delimiter(), source.options());
    }

    @Override
    public boolean read(Output output) throws IOException {
        boolean more;
        try {
            more = gather(output);
        } catch (UserException e) {
            // Emit the rows before the faulty line first.
            flush(output);
            throw e;
        }
        flush(output);
        if (!more) {
            finish(output);
        }
        return more;
    }

    /** Scans records into the batch, and says whether there may be more. */
    private boolean gather(Output output) throws IOException {
        for (int row = 0; row < READ_ROWS; row++) {
            if (window.offset() > split.end() || !scanner.next()) {
                return false;
            }
            if (!cells.hasRoom()) {
                flush(output);
            }
            if (!scanner.isBlank()) {
                addRow(output);
            } else if (keepsBlankRows && !scanner.isComment()) {
                cells.addBlank();
            } else {
                skipped++;
            }
        }
        return true;
    }

    private void addRow(Output output) throws IOException {
        try {
            if (strays.skips(scanner)) {
                skipped++;
                return;
            }
            scanner.requireCells(width, spare, "header");
        } catch (BadRecordException e) {
            rejectLine(e, output);
            return;
        } catch (UserException e) {
            doubt = e;
            throw e;
        }
        end.note(scanner);
        if (quotesEverything) {
            scanner.dropEmptyQuotes();
        }
        cells.add();
    }

    private void rejectLine(BadRecordException reason, Output output) throws IOException {
        BadRecordException explained = strays.explain(reason, scanner);
        flush(output);
        if (output.wantsRecords()) {
            output.reject(explained, scanner.raw());
        }
    }

    /** Reads the rows that have been gathered, column by column, and hands them on. */
    private void flush(Output output) throws IOException {
        if (cells.count() == 0) {
            return;
        }
        try {
            boolean isWanted = task != null && !stale && output.wantsRecords();
            for (int i = 0; i < columns.length; i++) {
                readColumn(i, isWanted && columns[i].place().demand() == ColumnReader.Demand.VALUES);
            }
            if (stale) {
                output.guessFailed();
            } else if (isWanted) {
                emit(batch(requireNonNull(task)), output);
            }
        } finally {
            cells.clear();
        }
    }

    private void readColumn(int index, boolean keeps) {
        for (int row = 0; row < cells.count(); row++) {
            ColumnReader column = columns[index];
            if (!undecided[index]) {
                row = column.read(cells, row, keeps);
                if (row < cells.count()) {
                    observe(index, row, true);
                }
            } else if (cells.rejection(row) == null && !column.isNull(cells, row)) {
                observe(index, row, column.type().is(Type.Kind.NULL));
            }
        }
    }

    private Batch batch(TaskContext context) {
        Shape shape = source.schema().shape();
        @Nullable Vector[] vectors = new Vector[shape.size()];
        for (ColumnReader column : columns) {
            vectors[column.place().slot()] = column.vector(cells);
        }
        return new Batch(
                shape, cells.count(), vectors, new Origins(file(), 0, cells.offsets(), context.metadata(), null));
    }

    /** Emits the batch in row order, reporting each rejected row between the runs of good rows. */
    private void emit(Batch batch, Output output) throws IOException {
        int from = 0;
        for (int row = 0; cells.hasRejects() && row < batch.size(); row++) {
            BadRecordException reason = cells.rejection(row);
            if (reason != null) {
                emit(batch, from, row, output);
                reject(row, reason, output);
                from = row + 1;
            }
        }
        emit(batch, from, batch.size(), output);
    }

    /** Emits a range of rows as a batch of its own, so that the work of later stages does not grow with the size of the whole batch. */
    private static void emit(Batch batch, int from, int to, Output output) throws IOException {
        if (from < to && output.wantsRecords()) {
            BatchOutput.emit(
                    output,
                    to - from == batch.size()
                            ? batch
                            : batch.take(IntStream.range(from, to).toArray(), to - from));
        }
    }

    private void reject(int row, BadRecordException reason, Output output) throws IOException {
        if (output.wantsRecords()) {
            long line = cells.line(row);
            earlierOffset = cells.offset(row);
            output.reject(reason, window.raw(cells.bytes(), ByteRange.start(line), ByteRange.end(line)));
            earlierOffset = -1;
        }
    }

    /** Returns the error that stopped the reader if the line at {@link #offset} may not be data, or else empty. */
    Optional<UserException> doubt() {
        return Optional.ofNullable(doubt);
    }

    private void observe(int index, int row, boolean misfit) {
        ColumnReader.Place place = columns[index].place();
        ColumnGuess before = guess(place.name());
        Text cell = cells.text(row, place.cell());
        boolean isMarkedText = source.options().quotesMarkText()
                && before.example().isEmpty()
                && cells.isQuoted(row, place.cell())
                && !Readings.isNull(cell);
        ColumnGuess after = isMarkedText ? ColumnGuess.TEXT : before.observe(cell, readings);
        if (misfit || !verdict(after).sameAs(verdict(before)) || after.isText()) {
            guesses.put(place.name(), after);
            stale = true;
            columns[index] = guessedColumn(place);
            undecided[index] = !after.isText() && verdict(after).reading() == null;
        }
    }

    private void finish(Output output) throws IOException {
        stop = position();
        if (stale) {
            output.guessFailed();
        }
        if (task != null && skipped > 0) {
            task.metrics().count("skipped", skipped);
        }
        Optional<FileEnd.Doubt> closing = end.check(scanner);
        if (closing.isPresent()) {
            doubt = new UserException(closing.get().reason());
            earlierOffset = closing.get().offset();
            throw doubt;
        }
    }

    private long position() throws IOException {
        return scanner.isAtEnd() ? END : window.offset();
    }

    @Override
    public long bytesRead() {
        return Math.min(split.bytes(), window.offset() - split.start());
    }

    @Override
    public String file() {
        return file;
    }

    @Override
    public long offset() {
        return earlierOffset < 0 ? scanner.offset() : earlierOffset;
    }

    @Override
    public Serializable finding() {
        Map<String, ColumnGuess> changed = new LinkedHashMap<>();
        // Report every column of the header, since matching one name to a column depends on the other names.
        if (stale) {
            names.forEach(name -> changed.put(name, guess(name)));
        }
        return new Finding(split.start() == 0, begin, stop, changed);
    }

    @Override
    public void close() throws IOException {
        window.close();
    }
}

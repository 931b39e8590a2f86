package dev.weir.connectors.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.input.FileSplit;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.text.TextFiles;
import dev.weir.connectors.text.TextSource;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Reads CSV files, each by its own header. */
public final class CsvSource extends TextSource {
    private static final long serialVersionUID = 1;

    private final CsvOptions options;
    private final CsvKnowledge known;
    private final ZoneId zone;
    private final Schema schema;
    private transient long splitBytes;

    private CsvSource(List<InputFile> inputs, TextFiles text, CsvOptions options, CsvKnowledge known, ZoneId zone) {
        super(inputs, text);
        this.options = options;
        this.known = known;
        this.zone = zone;
        Schema declared = declared(options);
        List<String> names = List.copyOf(known.columns().keySet());
        int[] matches = declared.match(names);
        List<Field> fields = new ArrayList<>();
        known.columns().forEach((name, guess) -> {
            ColumnGuess.Verdict verdict = guess.verdict(known.delimiter(), options);
            int match = matches[fields.size()];
            fields.add(
                    match < 0
                            ? new Field(name, verdict.type(), verdict.doubt(), guess.isText() ? guess.example() : "")
                            : declared.field(match).named(name));
        });
        boolean everyHeader = isEveryFileSampled(inputs);
        // With no header at all, there is nothing to check a name against.
        schema = fields.isEmpty()
                ? new Schema(declared.fields(), Schema.Extent.UNKNOWN)
                : new Schema(fields, everyHeader ? Schema.Extent.CLOSED : Schema.Extent.OPEN);
    }

    /** Plans the source from a sample, or from what an earlier round of this run learned. */
    public static StagePlan plan(List<InputFile> inputs, TextFiles text, CsvOptions options, SourceContext context)
            throws IOException {
        CsvKnowledge known = context.learned().isPresent()
                ? (CsvKnowledge) context.learned().get()
                : guess(inputs, text, options, context);
        GuessedFields guessed = new GuessedFields(context);
        Map<String, ColumnGuess> columns = new LinkedHashMap<>(known.columns());
        columns.replaceAll(guessed::allowed);
        CsvSource source = new CsvSource(inputs, text, options, known.with(columns), context.zone());
        for (String name : options.declared().keySet()) {
            if (source.schema.find(name) < 0) {
                context.typeError(
                        context.locate("schema"),
                        "declares \"" + name + "\", which is not a column."
                                + Suggestions.hint(name, source.schema.names()));
            }
        }
        if (!options.dateFormat().isEmpty()
                && source.schema.fields().stream()
                        .noneMatch(field -> field.type().isMoment())) {
            context.warning(
                    context.locate("date-format"),
                    "finds no column of dates in that format. Declare one's type in `schema` to see which rows do not fit.");
        }
        int[] declarations = declared(options).match(source.schema.names());
        List<Field> fields = IntStream.range(0, declarations.length)
                .mapToObj(slot ->
                        declarations[slot] < 0 ? guessed.marked(source.schema.field(slot)) : source.schema.field(slot))
                .toList();
        return StagePlan.of(source, new Schema(fields, source.schema.extent()), new FieldFlow());
    }

    private static CsvKnowledge guess(List<InputFile> inputs, TextFiles text, CsvOptions options, SourceContext context)
            throws IOException {
        Configuration configuration = context.configuration();
        DeclaredSpellings declared = new DeclaredSpellings(options);
        Map<InputFile, FileStart> starts = new LinkedHashMap<>();
        CsvLayout first = new CsvLayout(options.dialect(String.valueOf(options.usualDelimiter())), List.of(), 0, 0, 0);
        for (InputFile file : sampled(inputs)) {
            FileStart start = FileStart.of(new FirstRows.Input(file, text, configuration), options);
            CsvLayout layout = start.layout();
            first = first.names().isEmpty() ? layout : first;
            HeaderChecks.run(start, first.names(), options, file);
            starts.put(file, start);
            if (layout.titleRows() > 0) {
                context.warning(
                        context.locate("path"),
                        "skips a title above the header of " + file.shown()
                                + ". Set `skip-rows` to choose for yourself.");
            }
            try (ByteWindow window = text.open(file, layout.dataStart(), configuration)) {
                declared.sample(window, layout);
            }
        }
        char delimiter = first.dialect().delimiter();
        Map<String, Reading> spellings = new HashMap<>();
        options.declared()
                .forEach((name, type) ->
                        spellings.computeIfAbsent(name, unused -> declared.choose(name, type, delimiter)));
        Map<String, ColumnGuess> columns = new LinkedHashMap<>();
        CsvSource blank = new CsvSource(
                inputs,
                text,
                options,
                new CsvKnowledge(Map.of(), first, spellings, declared.currencies(), false, CsvKnowledge.Starts.GUESSED),
                context.zone());
        List<CsvReader> readers = new ArrayList<>();
        boolean complete = sample(inputs, split -> {
            readers.add(new CsvReader(
                    blank, split, requireNonNull(starts.get(split.file())), columns, null, configuration));
            return readers.get(readers.size() - 1);
        });
        // Report a line that may not be data now, before it causes an error in a later stage, such as by making a
        // column text.
        for (CsvReader reader : readers) {
            Optional<UserException> doubt = reader.doubt();
            if (doubt.isPresent()) {
                throw new UserException(
                        "cannot go on (" + blank.describe(reader.file(), reader.offset(), configuration) + "): "
                                + doubt.get().reason(),
                        doubt.get());
            }
        }
        columns.replaceAll(declared.hints()::addTo);
        return new CsvKnowledge(
                columns, first, spellings, declared.currencies(), complete, CsvKnowledge.Starts.GUESSED);
    }

    static Schema declared(CsvOptions options) {
        return new Schema(
                options.declared().entrySet().stream()
                        .map(entry -> new Field(entry.getKey(), entry.getValue()))
                        .toList(),
                Schema.Extent.CLOSED);
    }

    CsvOptions options() {
        return options;
    }

    CsvKnowledge known() {
        return known;
    }

    ZoneId zone() {
        return zone;
    }

    Schema schema() {
        return schema;
    }

    /** Opens a window at the first line that belongs to the split. */
    ByteWindow open(FileSplit split, CsvLayout layout, Configuration configuration) throws IOException {
        ByteWindow window = text().open(split.file(), Math.max(split.start(), layout.dataStart()), configuration);
        if (split.start() > 0 && split.start() >= layout.dataStart()) {
            Tokenizer.skipLine(window);
        }
        return window;
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException {
        FileSplit part = (FileSplit) split;
        FileStart start = FileStart.of(new FirstRows.Input(part.file(), text(), configuration), options);
        if (part.start() == 0) {
            HeaderChecks.run(start, known.layout().names(), options, part.file());
        }
        if (known.starts().areWanted()) {
            return new QuoteProbe(part, start.layout(), open(part, start.layout(), configuration));
        }
        return new CsvReader(this, part, start, new LinkedHashMap<>(known.columns()), task, configuration);
    }

    @Override
    public Map<String, String> details() {
        Map<String, String> details = new LinkedHashMap<>();
        if (text().table() != null || options.given().widths() != null) {
            details.put("format", text().table() != null ? "xlsx" : "fixed");
        } else {
            details.put("format", known.delimiter() == '\t' ? "tsv" : "csv");
            String separator = known.layout().dialect().separator();
            details.put("delimiter", separator.equals("\t") ? "tab" : separator);
        }
        if (known.layout().titleRows() > 0) {
            details.put("title rows", Integer.toString(known.layout().titleRows()));
        }
        for (ColumnGuess guess : known.columns().values()) {
            Reading reading = guess.verdict(known.delimiter(), options).reading();
            if (reading == Reading.COMMA) {
                details.put("decimal-separator", ",");
            } else if (reading == Reading.DAY_FIRST || reading == Reading.MONTH_FIRST) {
                details.put("date-format", reading == Reading.DAY_FIRST ? "dd/MM/yyyy" : "MM/dd/yyyy");
            }
        }
        return details;
    }

    @Override
    public boolean isSampled() {
        return !known.complete();
    }

    @Override
    public List<Split> splits(long wanted, Configuration configuration) throws IOException {
        splitBytes = known.starts().splitBytes() > 0 ? known.starts().splitBytes() : wanted;
        return super.splits(splitBytes, configuration);
    }

    @Override
    public Optional<Revision> verify(List<Serializable> findings) {
        if (known.starts().areWanted()) {
            CsvKnowledge.Starts exact = new CsvKnowledge.Starts(splitBytes, QuoteProbe.chain(findings));
            return Optional.of(new Revision(known.with(exact), "the exact start of each split is now known", false));
        }
        Map<String, ColumnGuess> merged = new LinkedHashMap<>(known.columns());
        long expected = 0;
        for (Serializable each : findings) {
            CsvReader.Finding finding = (CsvReader.Finding) each;
            if (!finding.firstOfFile() && finding.begin() != expected) {
                return Optional.of(new Revision(
                        known.with(new CsvKnowledge.Starts(splitBytes, Map.of())),
                        "a split began inside a quoted cell",
                        true));
            }
            List<String> names = List.copyOf(finding.columns().keySet());
            List<String> columns = CsvReader.columnNames(names, merged);
            IntStream.range(0, names.size())
                    .forEach(
                            i -> merged.merge(columns.get(i), finding.columns().get(names.get(i)), ColumnGuess::merge));
            expected = finding.stop();
            if (expected < 0) {
                break;
            }
        }
        return change(merged).map(reason -> new Revision(known.with(merged), reason, false));
    }

    private Optional<String> change(Map<String, ColumnGuess> merged) {
        if (merged.size() > Limits.FIELDS) {
            throw new UserException(
                    "the files have more than the limit of " + Limits.FIELDS + " columns between them.");
        }
        for (Map.Entry<String, ColumnGuess> column : merged.entrySet()) {
            ColumnGuess before = known.columns().get(column.getKey());
            ColumnGuess.Verdict after = column.getValue().verdict(known.delimiter(), options);
            if (before == null) {
                return Optional.of("a later file has the column \"" + column.getKey() + "\"");
            } else if (before.readings() != column.getValue().readings()
                    || !before.verdict(known.delimiter(), options).sameAs(after)) {
                return Optional.of("later rows make \"" + column.getKey() + "\" a " + after.type()
                        + (column.getValue().isText()
                                        && !column.getValue().example().isEmpty()
                                ? ", as they hold " + column.getValue().example()
                                : ""));
            }
        }
        return Optional.empty();
    }
}

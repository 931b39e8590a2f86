package dev.weir.connectors.csv;

import dev.weir.api.BadRecordException;
import dev.weir.api.Transformation;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Guessing;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.plugin.Transform;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.parse.FieldParser;
import dev.weir.connectors.parse.ParsedFields;
import dev.weir.values.batch.Vector;
import dev.weir.values.spelling.Amount;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The {@code parse-csv} stage. */
public final class ParseCsv implements Plugin<ParseCsv.Config> {
    @Stage(
            type = "parse-csv",
            doc =
                    "Adds the cells of a row of CSV that a field holds as text. Their types are guessed as `read-file` guesses them. A null gives nulls.",
            example = """
                    field: line
                    columns: [id, name, joined]""")
    public record Config(
            @Property("The text. A column may take its place, but no other field's.")
            Name field,

            @Property(
                    value =
                            "The cells' names; a row with another number of cells is rejected. If left out they are those of `schema`, or else `column1` and so on, as many as the longest row has.",
                    mayBeEmpty = true)
            List<String> columns,

            @Property(
                    value = "The types of some or all columns. A record with a cell that does not fit is rejected.",
                    mayBeEmpty = true)
            Map<String, Type> schema,

            @Property(value = "The character or characters between cells.", fallback = ",")
            String delimiter,

            @Property("The character, such as a backslash, that makes a quote, a delimiter or itself part of a cell.")
            Optional<String> escape) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        FieldRef field = ParsedFields.text(config.field(), context);
        List<String> names =
                config.columns().isEmpty() ? List.copyOf(config.schema().keySet()) : config.columns();
        if (Set.copyOf(names).size() < names.size()
                || !names.containsAll(config.schema().keySet())) {
            throw new UserException("needs each name in `columns` once, and every name of its `schema` among them.");
        }
        CsvDialect dialect = CsvDialect.of(Optional.of(config.delimiter()), config.escape(), context);
        Cells cells = new Cells(
                names,
                new CsvOptions(
                        dialect.delimiter(),
                        dialect,
                        true,
                        LineOptions.DEFAULTS,
                        List.of(),
                        "",
                        '\0',
                        config.schema(),
                        false),
                context.zone());
        Guesses found =
                context.learned().map(Guesses.class::cast).orElseGet(() -> sample(cells, context.sample(field)));
        GuessedFields guessed = new GuessedFields(context);
        Guesses guesses = new Guesses(IntStream.range(0, found.columns().size())
                .mapToObj(cell ->
                        guessed.allowed(cells.name(cell), found.columns().get(cell)))
                .toList());
        return ParsedFields.plan(
                field,
                cells.fields(guesses).stream()
                        .map(cell -> config.schema().containsKey(cell.name()) ? cell : guessed.marked(cell))
                        .toList(),
                names.isEmpty() ? Schema.Extent.OPEN : Schema.Extent.CLOSED,
                context,
                schema -> new Parse(field, cells, guesses, schema));
    }

    /** @throws BadRecordException if the cell is not of its field's type */
    static @Nullable Object declared(Text cell, Field field, ZoneId zone) {
        try {
            return field.type().is(Type.Kind.STRING)
                    ? cell
                    : cell.length() == 0 || Readings.isNull(cell) ? null : Amount.cast(cell, field.type(), zone);
        } catch (BadRecordException e) {
            throw e.inField(field.name());
        }
    }

    private static Guesses sample(Cells cells, List<Object> values) {
        RowParser parser =
                new RowParser(cells, Collections.nCopies(cells.names().size(), ColumnGuess.NOTHING));
        for (Object value : values) {
            ByteWindow window = ByteWindow.of(value instanceof Text text ? text : Text.EMPTY);
            parser.begin(window, 1);
            try {
                parser.parse(0, value, window);
            } catch (BadRecordException e) {
                // The task will reject this value, so it must not affect the guesses.
            }
        }
        return new Guesses(ColumnGuess.besideEachOther(parser.guesses()));
    }

    /** The type guesses of the stage, one for each column. */
    private record Guesses(List<ColumnGuess> columns) implements Serializable {}

    /** The guesses that a task has reached so far, which it reports to the driver. */
    private static final class Finding implements Serializable {
        private static final long serialVersionUID = 1;

        private List<ColumnGuess> columns = List.of();

        /**
         * Whether the task dropped rows because a guess changed. A guess may change and return to text, so the final guesses may hide that.
         */
        private boolean hasFailed;
    }

    /** How the cells of a row are named and read. */
    record Cells(List<String> names, CsvOptions options, ZoneId zone) implements Serializable {
        String name(int cell) {
            return names.isEmpty() ? "column" + (cell + 1) : names.get(cell);
        }

        private List<Field> fields(Guesses guesses) {
            return IntStream.range(0, guesses.columns().size())
                    .mapToObj(cell -> {
                        ColumnGuess.Verdict verdict = verdict(guesses, cell);
                        return new Field(
                                name(cell),
                                options.declared().getOrDefault(name(cell), verdict.type()),
                                verdict.doubt(),
                                "");
                    })
                    .toList();
        }

        private ColumnGuess.Verdict verdict(Guesses guesses, int cell) {
            return guesses.columns().get(cell).verdict(options.usualDelimiter(), options);
        }
    }

    private static final class Parser extends FieldParser {
        private final RowParser rows;
        private final Finding finding = new Finding();

        Parser(Parse stage, TaskContext task) {
            super(
                    stage.field,
                    stage.schema,
                    stage.cells.fields(stage.known).stream().map(Field::name).toList());
            rows = new RowParser(stage.cells, stage.known.columns());
            task.report(finding);
        }

        @Override
        protected void begin(ByteWindow window, int size) {
            rows.begin(window, size);
        }

        @Override
        protected void parse(int row, @Nullable Object content, ByteWindow window, int start, int end) {
            window.narrow(start, end);
            rows.parse(row, content, window);
        }

        @Override
        protected Vector @Nullable [] take(int size) {
            finding.columns = rows.guesses();
            finding.hasFailed = rows.hasChanged();
            return finding.hasFailed ? null : rows.take();
        }
    }

    private record Parse(FieldRef field, Cells cells, Guesses known, Schema schema) implements Transform, Guessing {
        @Override
        public Transformation<Event, Event> open(TaskContext task, int input) {
            return new Parser(this, task);
        }

        @Override
        public boolean decidesValues() {
            return cells.names().isEmpty()
                    || !cells.options().declared().keySet().containsAll(cells.names());
        }

        @Override
        public boolean isSampled() {
            return true;
        }

        @Override
        public Optional<Revision> verify(List<Serializable> findings) {
            List<ColumnGuess> merged = new ArrayList<>(known.columns());
            boolean held = true;
            for (Serializable finding : findings) {
                List<ColumnGuess> found = ((Finding) finding).columns;
                held &= !((Finding) finding).hasFailed;
                merged.addAll(found.subList(Math.min(merged.size(), found.size()), found.size()));
                IntStream.range(0, found.size())
                        .forEach(cell -> merged.set(cell, merged.get(cell).merge(found.get(cell))));
            }
            return held
                    ? Optional.empty()
                    : Optional.of(new Revision(
                            new Guesses(ColumnGuess.besideEachOther(merged)),
                            "some rows have more cells, or wider types",
                            false));
        }
    }
}

package dev.weir.service.dashboards;

import dev.weir.api.UserException;
import dev.weir.api.schema.Type;
import dev.weir.metadata.entity.Document;
import dev.weir.values.Names;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a chart shows. It is made either of chosen fields of its dataset, or of SQL. A text that is not set is empty.
 *
 * @param dateField the field of the dataset that a date range applies to
 * @param sql a query in which each table is a dataset of the catalog
 * @param x the field along the horizontal axis
 * @param bucket the period that {@code x} is cut to
 * @param series the field whose values each get a line, a bar or a colour
 * @param columns the fields of a table. If it has values too, it is grouped by these
 * @param top how many of the rows with the largest first value to show, or 0 for all rows in their own order
 */
public record Chart(
        Kind kind,
        String dataset,
        String dateField,
        String sql,
        String x,
        Bucket bucket,
        String series,
        List<String> columns,
        List<Value> values,
        long top) {
    /** The most lines, bars or colours that can be told apart. */
    static final int MAX_SERIES = 12;

    static final int MAX_POINTS = 5000;
    static final int MAX_TABLE_ROWS = 1000;

    private static final Pattern HIDDEN_PARAMETER = Pattern.compile("\\$\\{(env|secret):");

    public enum Kind {
        LINE,
        BAR,
        SCATTER,
        NUMBER,
        TABLE
    }

    /** The period that dates and times are grouped by. Each value is replaced by the start of its period. */
    public enum Bucket {
        NONE,
        MINUTE,
        HOUR,
        DAY,
        WEEK,
        MONTH,
        QUARTER,
        YEAR
    }

    /** How a field's values are aggregated. {@code NONE} leaves each value as it is, for a scatter chart. */
    public enum Aggregate {
        NONE,
        COUNT,
        DISTINCT,
        SUM,
        MEAN,
        MEDIAN,
        MIN,
        MAX
    }

    /**
     * One number that a chart shows for each of its points.
     *
     * @param field empty for a count of the rows
     * @param decimals the digits after the point that it is rounded to, or {@link #EXACT}
     */
    public record Value(Aggregate aggregate, String field, long decimals) {
        public static final long EXACT = -1;

        public Value {
            require(
                    !field.isEmpty() || aggregate == Aggregate.COUNT,
                    "Each value of a chart needs a field, unless it counts the rows.");
            require(
                    decimals >= EXACT && decimals <= Type.MAX_PRECISION,
                    "A value is rounded to between 0 and " + Type.MAX_PRECISION + " decimals.");
        }

        private Document toDocument() {
            Document document =
                    new Document().with("aggregate", nameOf(aggregate)).with("field", field);
            return decimals == EXACT ? document : document.with("decimals", decimals);
        }

        private static Value of(Document document) {
            return new Value(
                    named(Aggregate.class, document.text("aggregate")),
                    document.text("field"),
                    document.has("decimals") ? document.number("decimals") : EXACT);
        }
    }

    /** @throws UserException if the chart lacks a setting that its kind needs, or has one that its kind does not use */
    public Chart {
        require(Names.isValid(dataset), "A chart needs the name of a dataset, which is " + Names.RULE + ".");
        if (sql.isEmpty()) {
            boolean hasAxes = kind != Kind.NUMBER && kind != Kind.TABLE;
            String subject = "A " + nameOf(kind) + " chart ";
            require(hasAxes != x.isEmpty(), subject + (hasAxes ? "needs a field as \"x\"." : "has no \"x\"."));
            require(hasAxes || series.isEmpty(), subject + "has no \"series\".");
            require(bucket == Bucket.NONE || kind == Kind.LINE || kind == Kind.BAR, subject + "has no \"bucket\".");
            require(kind == Kind.TABLE || columns.isEmpty(), subject + "has no \"columns\".");
            require(kind == Kind.TABLE || !values.isEmpty(), subject + "needs a value.");
            require(values.size() <= MAX_SERIES, "A chart has at most " + MAX_SERIES + " values.");
            require(
                    values.size() == 1 || (series.isEmpty() && kind != Kind.SCATTER),
                    "A scatter chart, and a chart with \"series\", has one value.");
            require(
                    values.stream().allMatch(value -> (value.aggregate() == Aggregate.NONE) == (kind == Kind.SCATTER)),
                    "The value of a scatter chart has no aggregate, and those of the other kinds need one.");
            require(top >= 0 && top <= MAX_TABLE_ROWS, "\"top\" is at most " + MAX_TABLE_ROWS + ".");
            require(
                    top == 0 || ((kind == Kind.BAR || kind == Kind.TABLE) && series.isEmpty() && !values.isEmpty()),
                    "\"top\" is for a bar chart with no \"series\", and for a table with a value.");
        } else {
            require(
                    Stream.of(x, series).allMatch(String::isEmpty)
                            && bucket == Bucket.NONE
                            && columns.isEmpty()
                            && values.isEmpty()
                            && top == 0,
                    "A chart has either \"sql\" or chosen fields.");
            // Whoever views the chart runs this text, and that may be the administrator.
            require(
                    !HIDDEN_PARAMETER.matcher(sql).find(),
                    "A chart's SQL cannot use a secret or a variable of the environment.");
        }
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new UserException(message);
        }
    }

    /** Returns the name of an enum constant as JSON spells it, in lower case. */
    public static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static <E extends Enum<E>> E named(Class<E> type, String name) {
        return Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
    }

    /** Returns the largest number of result rows that the chart can show. */
    int maxRows() {
        return top > 0 ? (int) top : kind == Kind.TABLE ? MAX_TABLE_ROWS : kind == Kind.NUMBER ? 1 : MAX_POINTS;
    }

    Document toDocument() {
        return new Document()
                .with("kind", nameOf(kind))
                .with("dataset", dataset)
                .with("dateField", dateField)
                .with("sql", sql)
                .with("x", x)
                .with("bucket", nameOf(bucket))
                .with("series", series)
                .with("columns", columns)
                .with(
                        "values",
                        values.stream()
                                .map(value -> value.toDocument().members())
                                .toList())
                .with("top", top);
    }

    static Chart of(Document document) {
        return new Chart(
                named(Kind.class, document.text("kind")),
                document.text("dataset"),
                document.text("dateField"),
                document.text("sql"),
                document.text("x"),
                named(Bucket.class, document.text("bucket")),
                document.text("series"),
                document.get("columns"),
                document.documents("values").stream().map(Value::of).toList(),
                document.number("top"));
    }
}

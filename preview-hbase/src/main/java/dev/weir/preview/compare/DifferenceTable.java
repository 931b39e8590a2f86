package dev.weir.preview.compare;

import dev.weir.api.value.Text;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The records of a {@link Difference} side by side. Each that is missing is paired with the extra one that is most like it, so that the
 * cells which differ can be marked.
 *
 * @param rows the first few pairs of records
 * @param more how many records are in none of the rows
 */
public record DifferenceTable(List<String> columns, List<Row> rows, int more) {
    private static final int SHOWN = 10;
    private static final int WIDEST = 40;

    /** Each side has a value's JSON for each column, or the empty text for a field that it lacks. A side with no record is empty. */
    public record Row(List<String> first, List<String> second) {
        /** The positions of the cells that differ. Numbers compare by value. */
        List<Integer> differing() {
            return IntStream.range(0, Math.min(first.size(), second.size()))
                    .filter(column -> !isSame(first.get(column), second.get(column)))
                    .boxed()
                    .toList();
        }
    }

    public static DifferenceTable of(Difference difference) {
        List<Map<String, String>> extra = new ArrayList<>(
                difference.extra().stream().map(DifferenceTable::cells).toList());
        List<List<Map<String, String>>> pairs = new ArrayList<>();
        for (Text record : difference.missing().stream().limit(SHOWN).toList()) {
            Map<String, String> missing = cells(record);
            // If both sides have as many unmatched records, even two with nothing in common are shown as one record
            // that has changed.
            int least = difference.missing().size() == difference.extra().size() ? 0 : (missing.size() + 1) / 2;
            Optional<Map<String, String>> partner = extra.stream()
                    .filter(other -> likeness(missing, other) >= least)
                    .max(Comparator.comparingLong(other -> likeness(missing, other)));
            partner.ifPresent(extra::remove);
            pairs.add(List.of(missing, partner.orElse(Map.of())));
        }
        List<Map<String, String>> unpaired =
                extra.stream().limit(SHOWN - pairs.size()).toList();
        unpaired.forEach(record -> pairs.add(List.of(Map.of(), record)));
        List<String> columns = pairs.stream()
                .flatMap(List::stream)
                .flatMap(record -> record.keySet().stream())
                .distinct()
                .toList();
        Function<Map<String, String>, List<String>> inColumns = record -> record.isEmpty()
                ? List.of()
                : columns.stream()
                        .map(column -> record.getOrDefault(column, ""))
                        .toList();
        return new DifferenceTable(
                columns,
                pairs.stream()
                        .map(pair -> new Row(inColumns.apply(pair.get(0)), inColumns.apply(pair.get(1))))
                        .toList(),
                Math.max(0, difference.missing().size() - SHOWN) + extra.size() - unpaired.size());
    }

    /**
     * Returns a record's values as JSON, by column. Each member of a nested record, as in a reject or a side output, gets its own column.
     */
    private static Map<String, String> cells(Text json) {
        Map<String, String> cells = new LinkedHashMap<>();
        flatten("", JsonValues.parse(json), cells);
        return cells;
    }

    private static void flatten(String path, @Nullable Object value, Map<String, String> cells) {
        if (value instanceof Map<?, ?> members && !members.isEmpty()) {
            members.forEach(
                    (name, member) -> flatten(path.isEmpty() ? name.toString() : path + "." + name, member, cells));
        } else {
            cells.put(path, JsonWriter.toText(value).toString());
        }
    }

    private static long likeness(Map<String, String> record, Map<String, String> other) {
        return record.entrySet().stream()
                .filter(cell -> cell.getValue().equals(other.get(cell.getKey())))
                .count();
    }

    private static boolean isSame(String first, String second) {
        return first.equals(second)
                || (!first.isEmpty()
                        && !second.isEmpty()
                        && Difference.between(List.of(Text.of(first)), List.of(Text.of(second)))
                                .isEmpty());
    }

    Map<String, Object> toValues() {
        return Map.of(
                "columns", columns,
                "rows",
                        rows.stream()
                                .map(row -> Map.of(
                                        "first", row.first(), "second", row.second(), "differing", row.differing()))
                                .toList(),
                "more", more);
    }

    /** Formats the table for a terminal, with carets under the cells that differ. Only a cell that does not differ is cut short. */
    String toText() {
        List<List<String>> lines =
                new ArrayList<>(List.of(line(" ", columns.stream().map(name -> name.replaceAll("\\p{Cc}", " ")))));
        for (Row row : rows) {
            List<Integer> differing = row.differing();
            BiFunction<List<String>, Integer, String> shown = (side, column) ->
                    differing.contains(column) ? side.get(column) : StringUtils.abbreviate(side.get(column), WIDEST);
            if (!row.first().isEmpty()) {
                lines.add(line("-", positions().map(column -> shown.apply(row.first(), column))));
            }
            if (!row.second().isEmpty()) {
                lines.add(line("+", positions().map(column -> shown.apply(row.second(), column))));
            }
            if (!differing.isEmpty()) {
                lines.add(line(
                        " ",
                        positions()
                                .map(column -> "^"
                                        .repeat(
                                                differing.contains(column)
                                                        ? Math.max(
                                                                row.first()
                                                                        .get(column)
                                                                        .length(),
                                                                row.second()
                                                                        .get(column)
                                                                        .length())
                                                        : 0))));
            }
        }
        int[] widths = IntStream.rangeClosed(0, columns.size())
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        return lines.stream()
                        .map(line -> IntStream.range(0, widths.length)
                                .mapToObj(column -> StringUtils.rightPad(line.get(column), widths[column]))
                                .collect(Collectors.joining("  "))
                                .stripTrailing())
                        .collect(Collectors.joining("\n"))
                + (more > 0 ? "\n   and " + more + " more" : "");
    }

    private Stream<Integer> positions() {
        return IntStream.range(0, columns.size()).boxed();
    }

    private static List<String> line(String sign, Stream<String> cells) {
        return Stream.concat(Stream.of(sign), cells).toList();
    }
}

package dev.weir.cli;

import static java.util.Objects.requireNonNull;

import dev.weir.api.PreviewEmitter;
import dev.weir.api.value.Text;
import dev.weir.etl.file.PipelineFile;
import dev.weir.preview.run.PreviewResult;
import dev.weir.preview.sample.Sample;
import dev.weir.preview.store.Capture;
import dev.weir.preview.store.PreviewState;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A preview for people: each stage's counts, its first records as a table, and its rejects.
 *
 * @param rows how many records of each stage are shown
 * @param width of the terminal
 */
record PreviewView(PreviewResult result, int rows, int width) {
    private static final int CELL_CHARACTERS = 28;
    private static final int SHOWN_REJECTS = 20;
    private static final Set<String> OWN_PROPERTIES =
            Set.of(PreviewEmitter.INPUT, PreviewEmitter.OUTPUT, PreviewEmitter.PORTS, PreviewEmitter.ERRORS);

    /** One column's lines: its name, its type and its cells. */
    private record Column(boolean number, List<String> lines) {
        int width() {
            return lines.stream().mapToInt(String::length).max().orElse(0);
        }
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner("\n\n");
        result.state()
                .stages()
                .forEach(stage -> text.add(heading(stage)
                        + body(stage)
                                .lines()
                                .map(line -> line.isEmpty() ? "\n" : "\n  " + line)
                                .collect(Collectors.joining())));
        result.data()
                .captures()
                .forEach((key, properties) -> properties.forEach((name, captures) -> {
                    if (!OWN_PROPERTIES.contains(name)
                            || result.state().stages().stream()
                                    .noneMatch(stage -> stage.name().equals(key))) {
                        text.add(key + ", " + name + ": " + TextTable.counted(captures.size(), "value")
                                + captures.stream()
                                        .limit(rows)
                                        .map(capture -> "\n  " + Values.describe(capture.value()))
                                        .collect(Collectors.joining()));
                    }
                }));
        return text.toString();
    }

    private long count(PreviewState.StageView stage, String metric, String property) {
        List<PreviewState.Counts> counts = result.state().counts();
        // A job that failed left no counts, but its captures are there.
        return Math.max(
                counts.get(counts.size() - 1)
                        .stages()
                        .getOrDefault(stage.name(), Map.of())
                        .getOrDefault(metric, 0L),
                result.data().get(stage.name(), property).size());
    }

    private String heading(PreviewState.StageView stage) {
        long in = count(stage, "in", PreviewEmitter.INPUT);
        long out = count(stage, "out", PreviewEmitter.OUTPUT);
        long errors = count(stage, "errors", PreviewEmitter.ERRORS);
        Sample sample = result.samples().get(stage.name());
        String counts = switch (stage.role()) {
            case SOURCE ->
                (sample != null && sample.whole() ? "all " : "a sample of ")
                        + TextTable.counted(out + errors, "record");
            case GATE -> "checked " + TextTable.counted(in, "record");
            case SINK -> "would write " + TextTable.counted(in, "record");
            default -> in + " in, " + out + " out" + ports(stage);
        };
        long filtered = stage.role() == PreviewState.Role.TRANSFORM ? filtered(stage) : 0;
        return stage.name() + " (" + stage.type() + "): " + counts
                + (filtered > 0 ? ", " + filtered + " filtered out" : "")
                + (errors > 0 ? ", " + errors + " rejected" : "");
    }

    /** How many records went to each side output. */
    private String ports(PreviewState.StageView stage) {
        Map<String, Long> counts = new TreeMap<>();
        result.data()
                .get(stage.name(), PreviewEmitter.PORTS)
                .forEach(port -> counts.merge(String.valueOf(port.value()), 1L, Long::sum));
        return counts.isEmpty()
                ? ""
                : counts.entrySet().stream()
                        .map(port -> port.getValue() + " to " + port.getKey())
                        .collect(Collectors.joining(", ", " (", ")"));
    }

    /** How many inputs led to no output and no reject. */
    private long filtered(PreviewState.StageView stage) {
        if (result.data().truncated().containsKey(stage.name())) {
            return count(stage, "in", PreviewEmitter.INPUT)
                    - count(stage, "out", PreviewEmitter.OUTPUT)
                    - count(stage, "errors", PreviewEmitter.ERRORS);
        }
        NavigableSet<Capture> inputs = inputs(stage);
        return inputs.size()
                - Stream.of(PreviewEmitter.OUTPUT, PreviewEmitter.ERRORS)
                        .flatMap(property -> result.data().get(stage.name(), property).stream())
                        .map(inputs::floor)
                        .distinct()
                        .count();
    }

    /** Returns the stage's inputs in the order of their arrival, so that the input which caused an output is the last one before it. */
    private NavigableSet<Capture> inputs(PreviewState.StageView stage) {
        NavigableSet<Capture> inputs =
                new TreeSet<>(Comparator.comparing(Capture::task).thenComparingLong(Capture::sequence));
        inputs.addAll(result.data().get(stage.name(), PreviewEmitter.INPUT));
        return inputs;
    }

    private String body(PreviewState.StageView stage) {
        List<Capture> records = result.data().result(stage);
        StringJoiner text = new StringJoiner("\n");
        if (!records.isEmpty() && rows > 0 && !stage.name().equals(PipelineFile.ERRORS)) {
            text.add(table(columns(stage, records.subList(0, Math.min(rows, records.size())))));
        }
        List<String> removed = inputFields(stage).stream()
                .filter(field -> !stage.fields().containsKey(field))
                .toList();
        if (stage.role() == PreviewState.Role.TRANSFORM && !removed.isEmpty()) {
            text.add("removed: " + String.join(", ", removed));
        }
        List<Capture> rejects = result.data().get(stage.name(), PreviewEmitter.ERRORS);
        for (Capture capture : rejects.subList(0, Math.min(Math.max(rows, SHOWN_REJECTS), rejects.size()))) {
            Map<?, ?> reject = (Map<?, ?>) requireNonNull(capture.value());
            text.add("rejected (" + reject.get("code") + "): " + reject.get("message") + "\n  "
                    + Values.describe(reject.get("record")));
        }
        if (rejects.size() > Math.max(rows, SHOWN_REJECTS)) {
            text.add("and " + (rejects.size() - Math.max(rows, SHOWN_REJECTS)) + " more rejects; --rows shows more");
        }
        Optional.ofNullable(result.data().truncated().get(stage.name()))
                .ifPresent(cut -> text.add("cut short at the limit on a capture's size: " + String.join(", ", cut)));
        return text.toString();
    }

    /** Returns the fields of the stages that this stage reads, ignoring inputs that are rejects. */
    private Set<String> inputFields(PreviewState.StageView stage) {
        Set<String> feeders = stage.inputs().stream()
                .filter(port -> !port.endsWith("." + PipelineFile.ERRORS))
                .map(port -> port.split("\\.")[0])
                .collect(Collectors.toSet());
        return result.state().stages().stream()
                .filter(other -> feeders.contains(other.name()))
                .flatMap(other -> other.fields().keySet().stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /**
     * Builds a stage's table columns. A new field has a plus before its name. A changed field has a star, as has each of its cells that
     * changed.
     */
    private List<Column> columns(PreviewState.StageView stage, List<Capture> shown) {
        Set<String> before = inputFields(stage);
        NavigableSet<Capture> inputs = stage.role() == PreviewState.Role.TRANSFORM
                        && !result.data().truncated().containsKey(stage.name())
                ? inputs(stage)
                : Collections.emptyNavigableSet();
        List<Map<?, ?>> outputs = shown.stream()
                .<Map<?, ?>>map(capture -> (Map<?, ?>) requireNonNull(capture.value()))
                .toList();
        List<Map<?, ?>> causes = shown.stream()
                .<Map<?, ?>>map(capture -> (Map<?, ?>) requireNonNull(
                        (inputs.isEmpty() ? capture : Objects.requireNonNullElse(inputs.floor(capture), capture))
                                .value()))
                .toList();
        List<Column> columns = new ArrayList<>();
        stage.fields().forEach((field, type) -> {
            boolean added = !before.isEmpty() && !before.contains(field);
            boolean changed = false;
            List<String> lines = new ArrayList<>(List.of("", cut(type)));
            for (int row = 0; row < shown.size(); row++) {
                Object value = outputs.get(row).get(field);
                boolean differs =
                        !added && !Objects.equals(value, causes.get(row).get(field));
                changed |= differs;
                lines.add((differs ? "*" : "") + (outputs.get(row).containsKey(field) ? cell(value) : ""));
            }
            lines.set(0, (added ? "+" : changed ? "*" : "") + cut(field));
            columns.add(new Column(type.matches("int|long|float|double|decimal.*"), lines));
        });
        return columns;
    }

    /** Formats a value for a cell. Text is quoted only where it could be mistaken for something else. */
    private static String cell(@Nullable Object value) {
        boolean plain = value instanceof Text text
                && text.toString().matches("[^\\s\"*\\p{C}]([^\\p{C}]*[^\\s\\p{C}])?")
                && !text.toString().equals("null");
        return cut(plain ? String.valueOf(value) : JsonWriter.toText(value).toString());
    }

    static String cut(String text) {
        String line = text.replace('\n', ' ');
        return line.codePointCount(0, line.length()) <= CELL_CHARACTERS
                ? line
                : line.substring(0, line.offsetByCodePoints(0, CELL_CHARACTERS - 1)) + "…";
    }

    /** Lays out the columns as a table. Columns that do not fit the terminal continue below the others. */
    private String table(List<Column> columns) {
        StringJoiner bands = new StringJoiner("\n\n");
        for (int first = 0, end = 0; first < columns.size(); first = end) {
            int used = 0;
            while (end < columns.size()
                    && (end == first || used + columns.get(end).width() + 2 <= width)) {
                used += columns.get(end++).width() + 2;
            }
            List<Column> band = columns.subList(first, end);
            TextTable table = new TextTable(
                    band.size(),
                    IntStream.range(0, band.size())
                            .filter(i -> band.get(i).number())
                            .toArray());
            for (int line = 0; line < band.get(0).lines().size(); line++) {
                int row = line;
                table.row(band.stream().map(column -> column.lines().get(row)).toArray(String[]::new));
            }
            bands.add(table.toString());
        }
        return bands.toString();
    }
}

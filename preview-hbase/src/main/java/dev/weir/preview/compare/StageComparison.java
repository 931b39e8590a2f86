package dev.weir.preview.compare;

import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * How two sets of stages compare.
 *
 * @param differing the stages that both have and whose records differ, in the order in which they run
 */
public record StageComparison(List<Differing> differing, List<String> onlyInFirst, List<String> onlyInSecond) {

    /** One stage that differs. */
    public record Differing(String stage, Difference records, Difference rejects) {}

    public static StageComparison of(Map<String, StageRecords> first, Map<String, StageRecords> second) {
        List<Differing> differing = new ArrayList<>();
        second.forEach((stage, now) -> {
            StageRecords before = first.get(stage);
            if (before != null) {
                differing.add(new Differing(
                        stage,
                        before.ordered() || now.ordered()
                                ? Difference.inOrder(before.records(), now.records())
                                : Difference.between(before.records(), now.records()),
                        Difference.between(before.rejects(), now.rejects())));
            }
        });
        differing.removeIf(stage -> stage.records().isEmpty() && stage.rejects().isEmpty());
        return new StageComparison(
                differing,
                first.keySet().stream()
                        .filter(stage -> !second.containsKey(stage))
                        .toList(),
                second.keySet().stream()
                        .filter(stage -> !first.containsKey(stage))
                        .toList());
    }

    public boolean isSame() {
        return differing.isEmpty() && onlyInFirst.isEmpty() && onlyInSecond.isEmpty();
    }

    /** Returns the comparison as values that {@link dev.weir.values.convert.JsonWriter} can write. */
    public Map<String, Object> toValues() {
        Function<Difference, Object> sides = difference -> new TreeMap<>(Map.of(
                "onlyInFirst",
                difference.missing().stream().map(RawJson::new).toList(),
                "onlyInSecond",
                difference.extra().stream().map(RawJson::new).toList()));
        Map<String, Object> stages = new LinkedHashMap<>();
        differing.forEach(stage -> stages.put(
                stage.stage(),
                new TreeMap<>(
                        Map.of("records", sides.apply(stage.records()), "rejects", sides.apply(stage.rejects())))));
        return new TreeMap<>(Map.of(
                "stages",
                stages,
                "onlyInFirst",
                onlyInFirst.stream().map(Text::of).toList(),
                "onlyInSecond",
                onlyInSecond.stream().map(Text::of).toList()));
    }

    /** One sentence of a description, with the records that it is about if there are any. */
    public record Part(String text, Optional<DifferenceTable> table) {
        Part(String text) {
            this(text, Optional.empty());
        }

        public Map<String, Object> toValues() {
            Map<String, Object> values = new LinkedHashMap<>(Map.of("text", text));
            table.ifPresent(records -> values.put("table", records.toValues()));
            return values;
        }
    }

    /** Names the first stage that differs and shows its records, each side under the given name. */
    public List<Part> parts(String first, String second) {
        List<Part> parts = new ArrayList<>();
        onlyInFirst.forEach(stage -> parts.add(new Part("Stage \"" + stage + "\" is only in " + first + ".")));
        onlyInSecond.forEach(stage -> parts.add(new Part("Stage \"" + stage + "\" is only in " + second + ".")));
        if (!differing.isEmpty()) {
            Differing stage = differing.get(0);
            parts.add(new Part("Stage \"" + stage.stage() + "\" is the first that differs."));
            BiConsumer<String, Difference> show = (what, difference) -> {
                if (!difference.isEmpty()) {
                    parts.add(new Part(
                            difference.position() > 0
                                    ? "The order differs. Record " + difference.position() + " in " + first
                                            + " (-) and in " + second + " (+):"
                                    : what + ": " + difference.missing().size() + " only in " + first + " (-), and "
                                            + difference.extra().size() + " only in " + second + " (+).",
                            Optional.of(DifferenceTable.of(difference))));
                }
            };
            show.accept("Records", stage.records());
            show.accept("Rejects", stage.rejects());
        }
        if (differing.size() > 1) {
            parts.add(new Part("Later stages that differ: "
                    + differing.stream().skip(1).map(Differing::stage).collect(Collectors.joining(", ")) + "."));
        }
        return parts;
    }

    /** Returns the {@link #parts} as one text, which is empty if nothing differs. */
    public String describe(String first, String second) {
        return parts(first, second).stream()
                .map(part -> part.text()
                        + part.table().map(table -> "\n" + table.toText()).orElse(""))
                .collect(Collectors.joining("\n"));
    }
}

package dev.weir.preview.golden;

import static java.util.Objects.requireNonNull;

import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.preview.compare.Difference;
import dev.weir.preview.compare.StageRecords;
import dev.weir.preview.sample.Sample;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** Recognises the stages that have been renamed since a case was recorded, so that the case still passes without an edit. */
final class RenamedStages {
    private RenamedStages() {}

    /** The type of each stage in a pipeline's own file, by its name. */
    static Map<String, String> typesIn(PipelineText pipeline) throws IOException {
        Map<String, String> types = new LinkedHashMap<>();
        for (Tree stage : PipelineFile.readMapping("the pipeline", new Problems(pipeline))
                .map(top -> top.items("stages"))
                .orElse(List.of())) {
            types.put(
                    textOf(stage, "name").orElse("stage" + (types.size() + 1)),
                    textOf(stage, "type").orElse(""));
        }
        return types;
    }

    private static Optional<String> textOf(Tree stage, String key) {
        return stage instanceof Tree.Mapping block && block.get(key).orElse(block) instanceof Tree.Scalar value
                ? Optional.of(value.text())
                : Optional.empty();
    }

    /**
     * If exactly one sample no longer has a source of its name, this offers it under every new stage name, and the renamed source takes it.
     * That source's real data then need not be available.
     */
    static Map<String, Sample> offered(Map<String, Sample> samples, Set<String> recorded, Set<String> names) {
        List<String> lost =
                lost(recorded, names).stream().filter(samples::containsKey).toList();
        Map<String, Sample> offered = new HashMap<>(samples);
        if (lost.size() == 1) {
            names.stream()
                    .filter(name -> !recorded.contains(name))
                    .forEach(name -> offered.putIfAbsent(name, requireNonNull(samples.get(lost.get(0)))));
        }
        return offered;
    }

    /**
     * Returns the recorded stages that are no longer in the pipeline's file. It ignores the stages of an include and the datasets that a
     * stage looks things up in, since the file never lists them.
     */
    private static List<String> lost(Set<String> recorded, Set<String> names) {
        return recorded.stream()
                .filter(name -> !names.contains(name)
                        && recorded.stream()
                                .noneMatch(owner -> name.startsWith(owner + "/") || name.startsWith(owner + ".")))
                .toList();
    }

    /**
     * Returns the samples under the names that their sources have now. A source without a sample takes the only unclaimed sample or, if
     * there are several, the first that has the same fields.
     */
    static Map<String, Sample> samples(Map<String, Sample> recorded, Map<String, List<String>> fieldsBySource) {
        return renamed(
                recorded,
                fieldsBySource,
                (sample, fields) -> true,
                (sample, fields) -> sample.schema().names().equals(fields));
    }

    /**
     * Returns the expected records under the names that their stages have now. A new stage is matched with a missing stage of the same type
     * if that gave the same records, or if each is the only one.
     */
    static Map<String, StageRecords> expected(Map<String, StageRecords> recorded, Map<String, StageRecords> actual) {
        return renamed(
                recorded,
                actual,
                (before, now) -> before.type().equals(now.type()),
                (before, now) -> Difference.between(before.records(), now.records())
                                .isEmpty()
                        && Difference.between(before.rejects(), now.rejects()).isEmpty());
    }

    /**
     * The present name of the stage at which a case of part of a pipeline ends. If it has been renamed, it is the last new stage of its
     * type, provided that there are as many of those as the case has lost. Otherwise the stage cannot be identified, and the recorded name
     * is returned.
     *
     * @param recorded the types of the case's stages, by name
     * @param present the types of the pipeline's stages, by name
     */
    static String lastStage(String recordedName, Map<String, String> recorded, Map<String, String> present) {
        String type = recorded.get(recordedName);
        List<String> lost = lost(recorded.keySet(), present.keySet()).stream()
                .filter(name -> Objects.equals(recorded.get(name), type))
                .toList();
        List<String> fresh = present.keySet().stream()
                .filter(name -> !recorded.containsKey(name) && Objects.equals(present.get(name), type))
                .toList();
        return lost.contains(recordedName) && fresh.size() == lost.size() ? fresh.get(fresh.size() - 1) : recordedName;
    }

    private static <A, B> Map<String, A> renamed(
            Map<String, A> recorded, Map<String, B> present, BiPredicate<A, B> isPossible, BiPredicate<A, B> alike) {
        Map<String, A> lost = new LinkedHashMap<>(recorded);
        lost.keySet().removeAll(present.keySet());
        Map<String, B> fresh = new LinkedHashMap<>(present);
        fresh.keySet().removeAll(recorded.keySet());
        boolean isOnlyOne = lost.size() == 1 && fresh.size() == 1;
        Map<String, A> renamed = new LinkedHashMap<>(recorded);
        fresh.forEach((name, now) -> lost.entrySet().stream()
                .filter(before -> isPossible.test(before.getValue(), now))
                .filter(before -> isOnlyOne || alike.test(before.getValue(), now))
                .map(Map.Entry::getKey)
                .findFirst()
                .ifPresent(old -> {
                    renamed.remove(old);
                    renamed.put(name, requireNonNull(lost.remove(old)));
                }));
        return renamed;
    }
}

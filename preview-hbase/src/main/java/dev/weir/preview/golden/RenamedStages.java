package dev.weir.preview.golden;

import static java.util.Objects.requireNonNull;

import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.PipelineText;
import dev.weir.etl.file.Problems;
import dev.weir.etl.file.Tree;
import dev.weir.preview.compare.Difference;
import dev.weir.preview.compare.StageRecords;
import dev.weir.preview.sample.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/** Recognises the stages that have been renamed since a case was recorded, so that the case holds without an edit. */
final class RenamedStages {
    private RenamedStages() {}

    /** The names of the stages in a pipeline's own file. */
    static List<String> namesIn(PipelineText pipeline) throws IOException {
        List<String> names = new ArrayList<>();
        for (Tree stage : PipelineFile.readMapping("the pipeline", new Problems(pipeline))
                .map(top -> top.items("stages"))
                .orElse(List.of())) {
            names.add(
                    stage instanceof Tree.Mapping block && block.get("name").orElse(block) instanceof Tree.Scalar name
                            ? name.text()
                            : "stage" + (names.size() + 1));
        }
        return names;
    }

    /**
     * If one sample has lost its source, it is offered under every new name, and the stage that is a source takes it. That
     * source's real data then need not be at hand.
     */
    static Map<String, Sample> offered(Map<String, Sample> samples, Set<String> recorded, List<String> names) {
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

    /** The file does not list the stages of an include, nor the datasets that a stage looks things up in. */
    private static List<String> lost(Set<String> recorded, List<String> names) {
        return recorded.stream()
                .filter(name -> !names.contains(name)
                        && recorded.stream()
                                .noneMatch(owner -> name.startsWith(owner + "/") || name.startsWith(owner + ".")))
                .toList();
    }

    /**
     * The samples under the names that their sources have now. A source with no sample takes the only sample with no
     * source or, if there are several, the first that has its fields.
     */
    static Map<String, Sample> samples(Map<String, Sample> recorded, Map<String, List<String>> fieldsBySource) {
        return renamed(
                recorded,
                fieldsBySource,
                (sample, fields) -> sample.schema().names().equals(fields));
    }

    /**
     * The expected records under the names that their stages have now. A new stage stands for a lost one that gave the
     * same records, or for the only lost one.
     */
    static Map<String, StageRecords> expected(Map<String, StageRecords> recorded, Map<String, StageRecords> actual) {
        return renamed(
                recorded,
                actual,
                (before, now) -> Difference.between(before.records(), now.records())
                                .isEmpty()
                        && Difference.between(before.rejects(), now.rejects()).isEmpty());
    }

    /**
     * The present name of the stage at which a case of part of a pipeline ends. If it has been renamed, then so have as
     * many of the first new stages as the case has lost, and it is the last of those.
     */
    static String lastStage(String recordedName, Set<String> recorded, List<String> names) {
        List<String> lost = lost(recorded, names);
        return !lost.contains(recordedName)
                ? recordedName
                : names.stream()
                        .filter(name -> !recorded.contains(name))
                        .limit(lost.size())
                        .reduce(recordedName, (earlier, later) -> later);
    }

    private static <A, B> Map<String, A> renamed(
            Map<String, A> recorded, Map<String, B> present, BiPredicate<A, B> alike) {
        Map<String, A> lost = new LinkedHashMap<>(recorded);
        lost.keySet().removeAll(present.keySet());
        Map<String, B> fresh = new LinkedHashMap<>(present);
        fresh.keySet().removeAll(recorded.keySet());
        boolean isOnlyOne = lost.size() == 1 && fresh.size() == 1;
        Map<String, A> renamed = new LinkedHashMap<>(recorded);
        fresh.forEach((name, now) -> lost.entrySet().stream()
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

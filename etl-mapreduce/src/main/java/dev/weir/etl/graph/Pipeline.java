package dev.weir.etl.graph;

import dev.weir.api.io.Incremental;
import dev.weir.api.io.Streaming;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.RejectLimit;
import dev.weir.etl.text.Secrets;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;

/**
 * A pipeline's planned stages. The pipeline can run only if validation found no problem.
 *
 * @param stages the stages, each after the stages that feed it. The error handler, if there is one, comes last
 * @param after the actions
 * @param configuration the Hadoop configuration, with the pipeline's settings applied
 */
public record Pipeline(
        PipelineFile.Heading heading,
        List<PlannedStage> stages,
        Optional<RejectLimit> maxRejects,
        List<PlannedStage> after,
        Secrets secrets,
        Configuration configuration) {
    public Pipeline with(List<PlannedStage> others) {
        return new Pipeline(heading, others, maxRejects, after, secrets, configuration);
    }

    public Pipeline withoutActions() {
        return new Pipeline(heading, stages, maxRejects, List.of(), secrets, configuration);
    }

    public List<PlannedStage> sources() {
        return stages.stream().filter(PlannedStage::isSource).toList();
    }

    /** The names of the stages that get nothing but rejects, straight from a stage's {@code errors} port or through other stages. */
    public Set<String> fedOnlyByRejects() {
        Set<String> found = new HashSet<>();
        for (PlannedStage stage : stages) {
            if (!stage.isSource()
                    && (!stage.inputs().isEmpty() || stage.isHandler())
                    && stage.inputs().stream().allMatch(port -> port.isErrors() || found.contains(port.stage()))) {
                found.add(stage.name());
            }
        }
        return found;
    }

    /**
     * Returns the names of the stages that get nothing but the new rows of incremental sources. A stage that also has another input is left
     * out, since it may have merged the old rows in. Streams are left out too, since {@link StreamRules} covers them.
     *
     * @param counted selects the incremental sources to consider
     */
    public static Set<String> fedOnlyByIncrements(Collection<PlannedStage> stages, Predicate<Incremental> counted) {
        Set<String> found = new HashSet<>();
        for (PlannedStage stage : stages) {
            if (stage.operator() instanceof Incremental source
                    ? !(source instanceof Streaming) && counted.test(source)
                    : !stage.inputs().isEmpty()
                            && stage.inputs().stream().allMatch(port -> found.contains(port.stage()))) {
                found.add(stage.name());
            }
        }
        return found;
    }

    public String name() {
        return heading.name();
    }
}

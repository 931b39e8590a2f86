package dev.weir.models.train;

import dev.weir.api.UserException;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSink;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Steps;
import dev.weir.api.plugin.TaskContext;
import dev.weir.models.fit.ModelSpec;
import dev.weir.models.sample.Sampling;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The sink that writes a model's file. Its steps bring the whole sample to one task, which fits the model and writes the only part.
 *
 * @param threshold the quality that a model must reach to be published, or null if every model is published
 */
record ModelSink(
        Destination destination,
        Sampling sampling,
        ModelSpec spec,
        @Nullable Threshold threshold) implements FileSink {
    @Override
    public Optional<Steps> steps() {
        return Optional.of(sampling.into(StagePlan.sink(this, Sampling.ROW)));
    }

    @Override
    public EventWriter open(Parts parts, TaskContext task, Configuration configuration) {
        return new ModelWriter(this, parts, task, configuration);
    }

    /** Fails the run. An input with no splits starts no task, so this is the only place to report that there is nothing to train on. */
    @Override
    public void writeEmpty(Path file, Configuration configuration) {
        throw new UserException("There are no records to train the model " + destination.path() + " on.");
    }

    @Override
    public void join(List<Path> parts, Path whole, Configuration configuration) {
        throw new IllegalStateException("A model was written in " + parts.size() + " parts");
    }
}

package dev.weir.models.train;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.StageMetrics;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.api.plugin.TaskContext;
import dev.weir.models.fit.TrainedModel;
import dev.weir.models.pmml.Pmml;
import dev.weir.models.sample.TrainingSample;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Collects the sample, and at its end fits the model, reports its measures and writes it. */
final class ModelWriter implements EventWriter {
    /**
     * The progress reported for each iteration of a fit, in bytes of work. It is large enough to make the task check whether it should
     * stop.
     */
    private static final long ROUND_BYTES = 1L << 30;

    private final ModelSink sink;
    private final FileSink.Parts parts;
    private final TaskContext task;
    private final Configuration configuration;
    private final TrainingSample sample;

    ModelWriter(ModelSink sink, FileSink.Parts parts, TaskContext task, Configuration configuration) {
        this.sink = sink;
        this.parts = parts;
        this.task = task;
        this.configuration = configuration;
        this.sample = new TrainingSample(sink.sampling().variables());
    }

    @Override
    public void write(Event event) {
        sample.add((byte[]) requireNonNull(event.value(0)));
    }

    @Override
    public void finish() throws IOException {
        TrainedModel model = new TrainedModel(sample, sink.spec(), () -> task.progress(ROUND_BYTES));
        report(model, task.metrics());
        if (sink.threshold() != null) {
            sink.threshold().check(model.measures());
        }
        Path file = parts.next(List.of());
        FileSystem system = FileSystems.of(file, configuration);
        try (Writer out = new BufferedWriter(new OutputStreamWriter(system.create(file), UTF_8))) {
            model.writePmml(out);
        }
        if (system.getFileStatus(file).getLen() > Pmml.MAX_BYTES) {
            throw new UserException("the model is larger than the " + (Pmml.MAX_BYTES >> 20)
                    + " MB that `pmml` reads. Lower `trees` or `max-depth`.");
        }
    }

    private static void report(TrainedModel model, StageMetrics metrics) {
        metrics.count("trained on", model.trainingRows());
        metrics.count("held out", model.heldOutRows());
        if (model.unscoredRows() > 0) {
            metrics.count("held out with a new category", model.unscoredRows());
        }
        model.measures().forEach((measure, value) -> metrics.measure(measure.toString(), value));
    }
}

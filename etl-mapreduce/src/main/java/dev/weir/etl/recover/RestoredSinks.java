package dev.weir.etl.recover;

import dev.weir.api.UserException;
import dev.weir.api.io.Sink;
import dev.weir.api.io.Source;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Type;
import dev.weir.etl.commit.StagedSink;
import dev.weir.etl.commit.StagedSinks;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.run.RunSetup;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.etl.validate.Validator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Rebuilds a dead run's sinks from its checkpoint, which holds each sink's properties and input schema but no secrets. Only a sink's own
 * plugin can build it, so the sinks are planned again. The stages that fed them are not planned, so the dead run's inputs need not exist
 * any more.
 *
 * @param living the run that found the dead run, and supplies the plugins and the secrets
 */
record RestoredSinks(Checkpoint dead, RunSetup living) {
    private static final String STUB = "(input)";

    /** A source with a schema and no records, which replaces the stages that fed a sink. */
    private record Stub() implements Plugin<Stub.Config>, Source {
        @Stage(type = STUB, inputs = Stage.Inputs.NONE, doc = "Has a schema and no records.", example = "")
        record Config(@Property("Its records' type.") Type record) {}

        @Override
        public StagePlan plan(Config config, StageContext context) {
            return StagePlan.of(this, config.record().members(), new FieldFlow());
        }

        @Override
        public long bytes() {
            return 0;
        }

        @Override
        public List<Split> splits(long splitBytes, Configuration configuration) {
            return List.of();
        }

        @Override
        public SplitReader open(Split split, TaskContext task, Configuration configuration) {
            throw new UnsupportedOperationException("It has no splits");
        }
    }

    StagedSinks sinks(Pipeline pipeline) {
        StagedSinks sinks = new StagedSinks();
        for (PlannedStage stage : pipeline.stages()) {
            String recorded = dead.sinks().get(stage.name());
            if (recorded != null
                    && !Checkpoint.addressOf(stage).equals(dead.addresses().get(stage.name()))) {
                throw new UserException(
                        "Stage \"" + stage.name()
                                + "\" leads elsewhere than it did then. Give its variables and its connection the values that they had.");
            } else if (recorded != null) {
                Path folder = dead.sinkFolder(stage.name());
                sinks.add(new StagedSink(
                        stage.name(),
                        stage.asSink(),
                        new Sink.Staging(
                                dead.scratch().runId(),
                                folder,
                                pipeline.configuration(),
                                dead.work().receiptOf(stage.name()))));
            }
        }
        return sinks;
    }

    Pipeline plan() throws IOException {
        Validator validator = living.validator();
        PipelineText text = dead.isOf(living.text(), living.secrets()) ? living.text() : dead.text();
        if (text.text().isEmpty()) {
            throw new UserException("Its file spelled out a password and was not kept. Run that file as it was.");
        }
        Map<String, String> parameters = dead.parametersWith(validator.parameters());
        Problems problems = new Problems(text, living.secrets());
        PipelineFile whole = living.with(living.started(), parameters, living.options())
                .validator()
                .read(problems)
                .orElseThrow(() -> new UserException(problems.show(Problems.Severity.TYPE)));
        List<PipelineFile.StageEntry> stages = new ArrayList<>();
        for (PipelineFile.StageEntry sink : whole.stages()) {
            String recorded = dead.sinks().get(sink.name().text());
            if (recorded != null) {
                Location place = sink.name().location();
                Name input = new Name(STUB + sink.name().text(), place);
                stages.add(new PipelineFile.StageEntry(input, new Name(STUB, place), List.of(), (Tree.Mapping)
                        Tree.of(Map.of("record", SourceDefinition.literal(recorded.split(" ", 2)[1])), place)));
                stages.add(sink.reading(List.of(input)));
            }
        }
        Pipeline pipeline = new Validator(
                        parameters,
                        validator.plugins().and(new Plugins(List.of(new Stub()))),
                        validator.datasets(),
                        validator.configuration())
                .validate(
                        new PipelineFile(
                                whole.heading(),
                                whole.parameters(),
                                whole.settings(),
                                stages,
                                whole.handler(),
                                whole.after()),
                        problems,
                        new Validator.Session() {
                            @Override
                            public boolean isRecovering() {
                                return true;
                            }
                        });
        problems.requireNoErrors();
        return BackfillRejects.appending(dead.appending(), pipeline);
    }
}

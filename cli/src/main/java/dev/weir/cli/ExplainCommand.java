package dev.weir.cli;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.etl.graph.PassOn;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.plan.JobPlan;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Planner;
import dev.weir.etl.plan.Segment;
import dev.weir.etl.plan.Step;
import java.io.IOException;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine;

@CommandLine.Command(
        name = "explain",
        description = "Shows a pipeline's MapReduce jobs, the stages in each, and their schemas.")
final class ExplainCommand implements Callable<Integer> {
    private final Environment environment;

    @CommandLine.Mixin
    private final PipelineArguments arguments = new PipelineArguments();

    ExplainCommand(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        Pipeline pipeline = arguments.validate(environment, false);
        Plan plan = new Planner(pipeline, Set.of()).plan();
        Console console = environment.console();
        console.result(pipeline.name() + ": " + TextTable.counted(plan.jobs().size(), "job"));
        for (JobPlan job : plan.jobs()) {
            console.result("\nJob " + job.number()
                    + (job.after().isEmpty()
                            ? ""
                            : ", after "
                                    + job.after().stream().map(String::valueOf).collect(Collectors.joining(" and "))));
            console.result(describe(job, plan).indent(2).stripTrailing());
        }
        console.result("\nSchemas");
        for (Step step : plan.steps().stream().filter(Step::isOutput).toList()) {
            console.result(schema(pipeline.stages().get(step.owner().stage()), step)
                    .indent(2)
                    .stripTrailing());
        }
        return 0;
    }

    private static String describe(JobPlan job, Plan plan) {
        TextTable table = new TextTable(2);
        job.sources().forEach(segment -> table.row("map", describe(segment, job, plan)));
        job.shuffle().ifPresent(segment -> {
            Step step = plan.steps().get(segment.root());
            if (job.after().stream()
                    .flatMap(earlier -> plan.jobs().get(earlier - 1).segments().stream())
                    .flatMap(earlier -> earlier.sent().stream())
                    .anyMatch(edge -> edge.step() == segment.root())) {
                table.row("map", "the records stored for " + shown(step));
            }
            String exchange = switch (step.asKeyed().exchange()) {
                case HASHED -> "by hash, in unsorted blocks";
                case SORTED -> "by hash, sorted";
                case TOTAL_ORDER -> "by range, sorted";
                case SINGLE -> "sorted";
            };
            table.row(
                    "shuffle",
                    exchange + ", to " + TextTable.counted(step.sharing().reducers(), "reducer"));
            table.row("reduce", describe(segment, job, plan));
        });
        return table.toString();
    }

    private static String describe(Segment segment, JobPlan job, Plan plan) {
        StringJoiner stages = new StringJoiner(", ");
        segment.steps().stream()
                .map(plan.steps()::get)
                .filter(step -> !(step.operator() instanceof PassOn && !step.isOutput()))
                .forEach(step -> stages.add(shown(step) + (step.sharing().broadcast() < 0 ? "" : " (broadcast join)")));
        for (Step.Edge edge : segment.sent()) {
            Step step = plan.steps().get(edge.step());
            boolean direct = job.shuffle()
                    .filter(shuffle -> shuffle.root() == edge.step())
                    .isPresent();
            stages.add(shown(step)
                    + (direct
                            ? " (to the shuffle)"
                            : step.isShuffled() ? " (stored for its job)" : " (stored to be broadcast)"));
        }
        return stages.toString();
    }

    /** Returns a step's name for display. A step inside a stage is shown as the stage's name, followed by what the step does. */
    private static String shown(Step step) {
        return step.owner().label().isEmpty()
                ? step.name()
                : step.name() + ": " + step.owner().label();
    }

    private static String schema(PlannedStage stage, Step step) {
        boolean sink = stage.plan().ports().isEmpty();
        Schema schema = stage.shownSchema();
        TextTable table = new TextTable(3);
        for (int slot = 0; slot < schema.size(); slot++) {
            Field field = schema.field(slot);
            table.row(
                    field.name(),
                    field.type().toString(),
                    !sink && !step.needed().get(slot) ? "unused" : field.doubt());
        }
        String from = stage.inputs().isEmpty()
                ? ""
                : ", from " + stage.inputs().stream().map(Port::toString).collect(Collectors.joining(", "));
        return stage.name() + " (" + stage.type() + from + ")\n"
                + table.toString().indent(2);
    }
}

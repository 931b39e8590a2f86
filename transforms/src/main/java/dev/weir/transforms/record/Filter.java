package dev.weir.transforms.record;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.Event;
import dev.weir.api.event.FieldPath;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Selective;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.bind.Binder;
import dev.weir.expressions.bind.RecordScope;
import dev.weir.expressions.bind.Scope;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.syntax.Parser;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.expressions.syntax.SyntaxException;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.hints.RangeFilter;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** The {@code filter} stage. */
public final class Filter implements Selective<Filter.Config> {
    @Stage(
            type = "filter",
            doc = "Keeps the records for which a condition is true. A null condition keeps none.",
            example = "where: delay > 15")
    public record Config(@Property("The condition.") Expression where) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        return step(context.input(), new RecordScope(context, context.input()).condition(config.where()));
    }

    /** The step that keeps the records for which a condition is true. */
    public static StagePlan step(Schema input, Node condition) {
        return StagePlan.of(
                new Keep(condition),
                input,
                FieldFlow.passing(input)
                        .reads(0, Nodes.fields(condition, input))
                        .selective()
                        .rejects(condition.canFail()));
    }

    /** Tests only those parts of the condition, between its {@code and}s, that use none but the known fields. */
    @Override
    public Predicate<Event> mayKeep(Config config, Schema known, StageContext context) {
        try {
            return mayHold(
                    Parser.parse(config.where().text()),
                    config.where(),
                    path -> known.find(path.root()) >= 0,
                    new RecordScope(context, known),
                    context);
        } catch (SyntaxException e) {
            return event -> true;
        }
    }

    /**
     * Returns a test on the known fields that is false only if the condition cannot be true, whatever the other fields hold.
     *
     * @param scope binds the known fields
     */
    public static Predicate<Event> mayHold(
            Syntax condition, Expression text, Predicate<FieldPath> isKnown, Scope scope, StageContext context) {
        List<Node> parts = condition.conjuncts().stream()
                .filter(part -> !part.anyMatch(inner -> inner instanceof Syntax.Subquery
                        || (inner instanceof Syntax.Reference reference && !isKnown.test(reference.path()))
                        || (inner instanceof Syntax.Call call && call.name().startsWith("event_"))))
                .map(part -> new Binder(text, scope, context)
                        .bind(part, Need.BOOLEAN)
                        .node())
                .toList();
        return event -> {
            try {
                return parts.stream().allMatch(part -> part.holds(event));
            } catch (BadRecordException e) {
                return true;
            }
        };
    }

    /** The stage's operator. A source that can search its data by an expression takes the condition from here. */
    public record Keep(Node condition) implements Evaluating, RangeFilter {
        @Override
        public Verdict judge(IntFunction<FieldRange> ranges) {
            return FilterBounds.judge(condition, ranges);
        }

        @Override
        public List<Node> expressions() {
            return List.of(condition);
        }

        @Override
        public void transform(Batch input, Evaluation run, BatchEmitter emitter) throws IOException {
            run.errors().emit(input, input.select(run.select(condition, input.selection())), emitter);
        }
    }
}

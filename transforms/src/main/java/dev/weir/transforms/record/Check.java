package dev.weir.transforms.record;

import dev.weir.api.BadRecordException;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.expressions.bind.RecordScope;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.Selection;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The {@code check} stage. */
public final class Check implements Plugin<Check.Config> {
    @Stage(
            type = "check",
            doc =
                    "Rejects the records that break a rule. The first rule that is not true, so false or null, gives the reject its `code`.",
            example = """
            rules:
              has_id: id is not null
              positive: amount > 0""")
    public record Config(
            @Property("Each rule's name and its condition.") Map<String, Expression> rules) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        List<Rule> rules = new ArrayList<>();
        FieldFlow flow = FieldFlow.passing(context.input());
        config.rules().forEach((name, expression) -> {
            RecordScope scope = new RecordScope(context, context.input());
            rules.add(
                    new Rule(name, expression.text().strip(), scope.condition(expression), List.copyOf(scope.used())));
            flow.reads(0, scope.used());
        });
        return StagePlan.of(new Apply(rules), context.input(), flow);
    }

    private record Rule(String name, String text, Node condition, List<String> fields) implements Serializable {
        BadRecordException broken(Batch batch, int row) {
            StringJoiner values = new StringJoiner(", ", " for ", "").setEmptyValue("");
            try {
                for (String field : fields) {
                    values.add(field + " = "
                            + Values.describe(
                                    batch.column(batch.shape().indexOf(field)).value(row)));
                }
            } catch (BadRecordException unreadable) {
                return unreadable;
            }
            return new BadRecordException(name, "the rule \"" + name + "\", " + text + ", is not true" + values);
        }
    }

    private record Apply(List<Rule> rules) implements Evaluating {
        @Override
        public List<Node> expressions() {
            return rules.stream().map(Rule::condition).toList();
        }

        @Override
        public void transform(Batch input, Evaluation run, BatchEmitter emitter) throws IOException {
            Selection good = input.selection();
            for (Rule rule : rules) {
                Selection passed = run.select(rule.condition(), good);
                Selection broken =
                        passed.count() == good.count() ? Selection.NONE : run.survivors(good.without(passed));
                for (int i = 0; i < broken.count(); i++) {
                    run.errors().add(broken.rows()[i], rule.broken(input, broken.rows()[i]));
                }
                good = passed;
            }
            run.errors().emit(input, input, emitter);
        }
    }
}

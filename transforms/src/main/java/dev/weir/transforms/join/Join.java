package dev.weir.transforms.join;

import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.bind.RecordScope;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code join} stage. */
public final class Join implements Plugin<Join.Config> {
    @Stage(
            type = "join",
            inputs = Stage.Inputs.TWO,
            doc =
                    "Joins two inputs on equal keys. Null keys never match. A key with one name on both sides appears once; any other field of the right that clashes becomes `RIGHTSTAGE_field`.",
            example = """
            from: [orders, customers]
            keys: {customer_id: id}
            kind: left""")
    public record Config(
            @Property(
                    value =
                            "The fields that both sides have, or each left field and its right one. It may be left out beside `where` or `as-of`.",
                    mayBeList = true,
                    mayBeEmpty = true)
            Map<Name, Name> keys,

            @Property(
                    value =
                            "Which records come out. `semi` and `anti` give the left records that have, or lack, a match.",
                    fallback = "inner")
            Kind kind,

            @Property("What goes before the name of a right field that clashes, in the place of `RIGHTSTAGE_`.")
            Optional<String> prefix,

            @Property("A further condition that a pair must meet to match, over the fields of the joined record.")
            Optional<Expression> where,

            @Property(
                    value =
                            "A field that both sides have, or a left field and its right one. Of the right records with equal keys, only the one whose value is the latest at or before the left's matches. The kind must be `inner` or `left`.",
                    mayBeList = true,
                    mayBeEmpty = true)
            Map<Name, Name> asOf) {}

    /** The kind of join, which decides which records are emitted. */
    public enum Kind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI;

        public boolean pairs() {
            return this != SEMI && this != ANTI;
        }

        /** Whether a record of that input comes out though nothing matches it. */
        public boolean keepsUnmatched(int input) {
            return this == FULL || (input == 0 ? this == LEFT || this == ANTI : this == RIGHT);
        }
    }

    @Override
    public StagePlan plan(Config config, StageContext context) {
        Schema left = context.inputs().get(0);
        Schema right = context.inputs().get(1);
        FieldFlow flow = FieldFlow.passing(left).neverRejects();
        JoinKeys keys = JoinKeys.bind(config.keys(), left, right, context, flow);
        String prefix = config.prefix().orElse(context.inputNames().get(1) + "_");
        JoinLayout layout = JoinLayout.of(config.kind(), keys.shared(), prefix, context, flow);
        if (!config.asOf().isEmpty()) {
            return AsOfJoin.bind(config, keys.nodes(), layout, context).plan(flow);
        } else if (config.where().isEmpty()) {
            if (config.keys().isEmpty()) {
                context.error(
                        context.locate("keys"),
                        "needs the property \"keys\": the fields that both sides have, or each left field and its right one.");
            }
            return new HashJoin(config.kind(), keys.nodes(), layout, null, false).plan(flow);
        }
        FieldFlow ofPairs = config.kind().pairs() ? flow : FieldFlow.passing(left);
        JoinLayout pairs =
                config.kind().pairs() ? layout : JoinLayout.of(Kind.INNER, keys.shared(), prefix, context, ofPairs);
        Node condition = new RecordScope(context, pairs.schema())
                .condition(config.where().get());
        return new HashJoin(config.kind(), keys.nodes(), layout, new PairCondition(condition, pairs), false).plan(flow);
    }

    /**
     * Plans a join step from keys that are already bound. With no keys, every pair of records is tried.
     *
     * @param pairs the left fields followed by the right fields
     * @param keys the key expressions of each input
     * @param condition a further condition over the fields of a pair, or null if there is none
     */
    public static StagePlan step(
            Kind kind, Schema left, Schema right, Schema pairs, List<List<Node>> keys, @Nullable Node condition) {
        FieldFlow flow = FieldFlow.passing(left).neverRejects();
        JoinLayout both = JoinLayout.sideBySide(left, right, pairs, kind.pairs() ? flow : new FieldFlow());
        return new HashJoin(
                        kind,
                        JoinKeys.checked(keys, both, flow),
                        kind.pairs() ? both : JoinLayout.leftAlone(left, right),
                        condition == null ? null : new PairCondition(condition, both),
                        false)
                .plan(flow);
    }

    /**
     * Plans a step that joins each left record to the nearest right record with equal keys.
     *
     * @param keys for each input, its equality keys followed by the value to compare
     * @param comparison says how the left value must compare with the right value
     */
    public static StagePlan asOfStep(
            Kind kind, Schema left, Schema right, Schema pairs, List<List<Node>> keys, Comparison comparison) {
        FieldFlow flow = FieldFlow.passing(left).neverRejects();
        JoinLayout layout = JoinLayout.sideBySide(left, right, pairs, flow);
        return new AsOfJoin(
                        kind, JoinKeys.checked(keys, layout, flow), comparison.ifLess(), comparison.ifEqual(), layout)
                .plan(flow);
    }
}

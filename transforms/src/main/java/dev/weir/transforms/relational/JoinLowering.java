package dev.weir.transforms.relational;

import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.expressions.eval.CheckedCollation;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.eval.OrderedText;
import dev.weir.transforms.join.Join;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Separates a join's conditions into equality keys and other conditions, and plans the join's step. */
record JoinLowering(Relation.Joined join, Lowered left, Lowered right, Lowered pairs) {

    private static final double LARGE_PRODUCT = 1e8;
    private static final double LARGE_SIDE = 1000;

    static String label(Relation.Joined join) {
        String kind = join.kind() == Join.Kind.INNER ? "" : join.kind().name().toLowerCase(Locale.ROOT) + " ";
        return kind + (join.asOf() ? "as-of join" : Conditions.Equality.of(join).isEmpty() ? "loop join" : "join");
    }

    StagePlan plan(Estimates estimates, StageContext context) {
        BitSet leftIds = Column.ids(join.left().columns());
        BitSet rightIds = Column.ids(join.right().columns());
        List<List<Node>> keys = List.of(new ArrayList<>(), new ArrayList<>());
        List<Node> others = new ArrayList<>();
        for (Node condition : join.conditions()) {
            Conditions.Equality.between(condition, leftIds, rightIds)
                    .ifPresentOrElse(
                            key -> {
                                addKey(left.place(key.left()), key.matchesNulls(), keys.get(0));
                                addKey(right.place(key.right()), key.matchesNulls(), keys.get(1));
                            },
                            () -> others.add(condition));
        }
        if (join.asOf()) {
            Optional<Comparison> nearest =
                    others.size() == 1 ? inequality(others.get(0), leftIds, rightIds) : Optional.empty();
            if (nearest.isPresent()) {
                keys.get(0).add(left.place(checked(nearest.get().left(), nearest.get())));
                keys.get(1).add(right.place(checked(nearest.get().right(), nearest.get())));
                return Join.asOfStep(join.kind(), left.schema(), right.schema(), pairs.schema(), keys, nearest.get());
            }
            context.error(
                    join.location(),
                    "needs exactly one of <, <=, > and >= between the two sides of an asof join, and otherwise only equalities.");
        } else if (keys.get(0).isEmpty() && !estimates.hasStream()) {
            warnIfLarge(estimates.rows(join.left()), estimates.rows(join.right()), context);
        }
        return Join.step(
                join.kind(),
                left.schema(),
                right.schema(),
                pairs.schema(),
                keys,
                others.isEmpty() ? null : pairs.place(Nodes.and(others)));
    }

    /**
     * Adds a join key. A null key never matches, so a key whose nulls must match becomes two: a null test, and the value with 0 for null.
     */
    private static void addKey(Node key, boolean matchesNulls, List<Node> keys) {
        keys.addAll(
                matchesNulls
                        ? List.of(new Logic.IsNull(key), new Logic.Coalesce(List.of(key, new Node.Constant(0L)), false))
                        : List.of(key));
    }

    /** The condition with the left's value first, if it is an inequality between the two sides. */
    private static Optional<Comparison> inequality(Node condition, BitSet leftIds, BitSet rightIds) {
        if (!(condition instanceof Comparison test) || test.ifLess() == test.ifGreater()) {
            return Optional.empty();
        }
        return Stream.of(
                        test,
                        new Comparison(
                                test.right(),
                                test.left(),
                                test.ifGreater(),
                                test.ifEqual(),
                                test.ifLess(),
                                test.collation()))
                .filter(each ->
                        Conditions.usesOnly(each.left(), leftIds) && Conditions.usesOnly(each.right(), rightIds))
                .findFirst();
    }

    private static Node checked(Node value, Comparison comparison) {
        return comparison.collation() instanceof CheckedCollation text
                ? new OrderedText(value, null, text.subject())
                : value;
    }

    private void warnIfLarge(double leftRows, double rightRows, StageContext context) {
        if (leftRows * rightRows >= LARGE_PRODUCT && Math.min(leftRows, rightRows) >= LARGE_SIDE) {
            context.warning(
                    join.location(),
                    "joins two large inputs with no equality between them, so it tries every pair of their rows. Add a condition such as a.id = b.id if one is missing.");
        }
    }
}

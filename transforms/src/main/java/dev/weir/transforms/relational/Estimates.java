package dev.weir.transforms.relational;

import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Estimates how many rows relations have, from the sizes of the stage's inputs. It assumes that every join matches a key with a foreign
 * key. A wrong estimate costs time, but changes no result.
 */
final class Estimates {

    /** The row count assumed for a stream, which is meant to exceed that of any table. */
    private static final double STREAM_ROWS = 1e12;

    private static final double MOST_ROWS = 1e18;
    private static final double EQUAL_SHARE = 0.08;
    private static final double RANGE_SHARE = 0.35;
    private static final double GROUPS_SHARE = 0.25;

    private final StageContext context;
    private final IdentityHashMap<Relation, Double> known = new IdentityHashMap<>();

    /**
     * For each column's id, the row count of the table that it comes from. {@code values} has the most distinct values that it can have.
     */
    private final Map<Integer, Double> tableRows = new HashMap<>();

    private final Map<Integer, Double> values = new HashMap<>();

    /** For each column that is joined to others, the least id among them. */
    private final Map<Integer, Integer> equalTo = new HashMap<>();

    Estimates(StageContext context) {
        this.context = context;
    }

    boolean hasStream() {
        return IntStream.range(0, context.inputs().size())
                .anyMatch(input -> context.inputRecords(input).isEmpty());
    }

    double rows(Relation relation) {
        Double rows = known.get(relation);
        if (rows == null) {
            rows = Math.max(1, Math.min(MOST_ROWS, estimate(relation)));
            known.put(relation, rows);
        }
        return rows;
    }

    /** The size of a relation in a shuffle. */
    long bytes(Relation relation) {
        int width = relation.columns().stream()
                .map(column -> column.field().type())
                .mapToInt(type -> type.isNumber() || type.isMoment() || type.is(Type.Kind.BOOLEAN) ? 5 : 20)
                .sum();
        return (long) (rows(relation) * (8 + width));
    }

    /** Records that these columns are joined to each other, and lowers each one's count of distinct values to the least among them. */
    void shareValues(BitSet columns) {
        columns.stream().forEach(id -> equalTo.put(id, columns.nextSetBit(0)));
        columns.stream()
                .mapToObj(values::get)
                .filter(Objects::nonNull)
                .min(Double::compare)
                .ifPresent(least -> columns.stream().forEach(id -> values.put(id, least)));
    }

    private double estimate(Relation relation) {
        if (relation instanceof Relation.Scan scan) {
            double rows = context.inputRecords(scan.input()).stream()
                    .asDoubleStream()
                    .findFirst()
                    .orElse(STREAM_ROWS);
            scan.columns().forEach(column -> {
                tableRows.put(column.id(), rows);
                values.putIfAbsent(column.id(), rows);
            });
            return rows;
        } else if (relation instanceof Relation.Reference use) {
            double rows = rows(use.definition());
            IntStream.range(0, use.from().size())
                    .forEach(i ->
                            copy(use.from().get(i).id(), use.columns().get(i).id()));
            return rows;
        } else if (relation instanceof Relation.Joined join) {
            return ofJoin(join);
        }
        double input = 0;
        for (Relation each : relation.inputs()) {
            input += rows(each);
        }
        if (relation instanceof Relation.Filter filter) {
            return input * share(Nodes.and(filter.conditions()));
        } else if (relation instanceof Relation.Aggregate aggregate) {
            double most = aggregate.keys().stream()
                    .mapToDouble(key -> values.getOrDefault(key.id(), MOST_ROWS))
                    .reduce(1, (a, b) -> a * b);
            return Math.min(most, input * GROUPS_SHARE);
        } else if (relation instanceof Relation.Repeat repeat) {
            return input * repeat.rows().size();
        } else if (relation instanceof Relation.Extend extend) {
            for (int i = 0; i < extend.added().size(); i++) {
                if (extend.values().get(i) instanceof Node.Slot slot) {
                    copy(slot.slot(), extend.added().get(i).id());
                }
            }
        }
        return relation instanceof Relation.Limited limit
                ? Math.min(input, (double) limit.to())
                : relation instanceof Relation.Unnest ? 3 * input : input;
    }

    private void copy(int from, int to) {
        Optional.ofNullable(tableRows.get(from)).ifPresent(rows -> tableRows.put(to, rows));
        Optional.ofNullable(values.get(from)).ifPresent(count -> values.putIfAbsent(to, count));
    }

    private double ofJoin(Relation.Joined join) {
        double left = rows(join.left());
        double right = rows(join.right());
        List<Conditions.Equality> keys = Conditions.Equality.of(join);
        double pairs = pairs(left, right, keys, join.conditions().size() - keys.size());
        return switch (join.kind()) {
            case INNER -> join.asOf() ? left : pairs;
            case SEMI -> Math.min(left, pairs);
            case ANTI -> left / 2;
            case FULL -> Math.max(pairs, left + right);
            default -> join.asOf() ? left : Math.max(left, pairs);
        };
    }

    /** Estimates the rows of an inner join that has these keys and {@code others} further conditions. */
    double pairs(double left, double right, List<Conditions.Equality> keys, int others) {
        double keyValues = 1;
        double leftTable = 1;
        double rightTable = 1;
        Set<Integer> counted = new HashSet<>();
        for (Conditions.Equality key : keys) {
            // After a = b, the conditions c = a and c = b are one key and not two.
            Integer same = key.left() instanceof Node.Slot column ? equalTo.get(column.slot()) : null;
            if (same != null && !counted.add(same)) {
                continue;
            }
            keyValues *= Math.min(lookUp(values, key.left(), left), lookUp(values, key.right(), right));
            leftTable = Math.max(leftTable, lookUp(tableRows, key.left(), left));
            rightTable = Math.max(rightTable, lookUp(tableRows, key.right(), right));
        }
        // A key of several columns has no more values than its table has rows.
        return left * right / Math.min(keyValues, Math.min(leftTable, rightTable)) * (others > 0 ? RANGE_SHARE : 1);
    }

    private static double lookUp(Map<Integer, Double> known, Node key, double otherwise) {
        return known.getOrDefault(key.slots().nextSetBit(0), otherwise);
    }

    /** The share of the rows that meet a condition. */
    private static double share(Node condition) {
        if (condition instanceof Logic.Junction junction) {
            double none = junction.operands().stream()
                    .mapToDouble(part -> junction.decisive() ? 1 - share(part) : share(part))
                    .reduce(1, (a, b) -> a * b);
            return junction.decisive() ? 1 - none : none;
        } else if (condition instanceof Logic.Not not) {
            return 1 - share(not.operand());
        } else if (condition instanceof Logic.MayHold copy) {
            return share(copy.operand());
        } else if (condition instanceof Comparison test) {
            return test.ifLess() != test.ifGreater() ? RANGE_SHARE : test.ifEqual() ? EQUAL_SHARE : 1 - EQUAL_SHARE;
        } else if (condition instanceof Comparison.In list) {
            return Math.min(RANGE_SHARE, list.choices().size() * EQUAL_SHARE);
        }
        return condition instanceof Comparison.Between
                ? 2 * EQUAL_SHARE
                : condition instanceof Logic.IsNull || condition instanceof Call ? EQUAL_SHARE : RANGE_SHARE;
    }
}

package dev.weir.transforms.relational;

import dev.weir.api.plugin.Location;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.group.Measure;
import dev.weir.transforms.group.WindowColumn;
import dev.weir.transforms.join.Join;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;

/** A table that is computed from others. Relations are compared by identity only, since comparing their parts would walk whole trees. */
public sealed interface Relation {

    List<Column> columns();

    default List<Relation> inputs() {
        return List.of();
    }

    default Relation withInputs(List<Relation> others) {
        return this;
    }

    /** Returns this relation's own expressions, without those of its inputs. Only expressions may use an enclosing query's columns. */
    default List<Node> nodes() {
        return List.of();
    }

    default Relation withNodes(UnaryOperator<Node> change) {
        return this;
    }

    default Relation mapInputs(UnaryOperator<Relation> change) {
        List<Relation> changed = new ArrayList<>();
        for (Relation input : inputs()) {
            changed.add(change.apply(input));
        }
        return withInputs(changed);
    }

    /** Returns a copy of the tree with {@code change} applied to every expression in it. */
    default Relation mapAllNodes(UnaryOperator<Node> change) {
        return mapInputs(input -> input.mapAllNodes(change)).withNodes(change);
    }

    /** Returns the ids of the relation's free columns: those that it uses and that an enclosing query has to provide. */
    default BitSet free() {
        BitSet free = Conditions.slots(nodes());
        for (Relation input : inputs()) {
            free.or(input.free());
        }
        for (int i = 0; i < inputs().size() && !free.isEmpty(); i++) {
            free.andNot(Column.ids(inputs().get(i).columns()));
        }
        return free;
    }

    /** Whether one of this relation's own expressions could reject a row. Its inputs are not considered. */
    default boolean canFail() {
        return nodes().stream().anyMatch(Node::canFail);
    }

    default Relation where(List<Node> conditions) {
        return conditions.isEmpty() ? this : new Filter(this, List.copyOf(conditions));
    }

    /**
     * One term of an order, in which nulls come last.
     *
     * @param checkedAs the column's name in messages, if it may hold numbers or dates as text and so needs a check. Otherwise it is
     *     empty
     */
    record Order(Column column, boolean descending, String checkedAs) {}

    /**
     * Identifies the part of the query that an aggregate comes from.
     *
     * @param number the aggregate's number within the query, which does not depend on how the query is planned
     * @param text what the aggregate computes, as the user wrote it
     */
    record Origin(int number, String text, Location location) {
        /** Returns the origin of an aggregate that the planner adds. Its number is negative. */
        static Origin ofPlanner(ColumnPool pool, String text, Location location) {
            return new Origin(-pool.size(), text, location);
        }
    }

    /** One of the stage's inputs, with a column for each of its fields. */
    record Scan(int input, List<Column> columns) implements Relation {}

    /** A single row with no columns. */
    record OneRow() implements Relation {

        @Override
        public List<Column> columns() {
            return List.of();
        }
    }

    /**
     * One use of a shared relation, which is computed once however many uses it has. All uses refer to the same {@code definition} object,
     * which has no free columns.
     *
     * @param from for each of this use's columns, the corresponding column of the definition
     */
    record Reference(Relation definition, List<Column> from, List<Column> columns) implements Relation {}

    /** The rows that meet all the conditions, which are evaluated in their order. */
    record Filter(Relation input, List<Node> conditions) implements Relation {

        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Column> columns() {
            return input.columns();
        }

        @Override
        public Relation withInputs(List<Relation> others) {
            return new Filter(others.get(0), conditions);
        }

        @Override
        public List<Node> nodes() {
            return conditions;
        }

        @Override
        public Relation withNodes(UnaryOperator<Node> change) {
            return new Filter(input, conditions.stream().map(change).toList());
        }
    }

    /** Adds computed columns to each row of its input. */
    record Extend(Relation input, List<Column> added, List<Node> values) implements Relation {

        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Column> columns() {
            return Column.concat(input.columns(), added);
        }

        @Override
        public Relation withInputs(List<Relation> others) {
            return new Extend(others.get(0), added, values);
        }

        @Override
        public List<Node> nodes() {
            return values;
        }

        @Override
        public Relation withNodes(UnaryOperator<Node> change) {
            return new Extend(input, added, values.stream().map(change).toList());
        }
    }

    /** Keeps only the listed columns of its input. */
    record Project(Relation input, List<Column> columns) implements Relation {

        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public Relation withInputs(List<Relation> others) {
            return new Project(others.get(0), columns);
        }
    }

    /** Repeats each input row once for each list in {@code rows}, with that list's values in the added columns. */
    record Repeat(Relation input, List<Column> added, List<List<Node>> rows) implements Relation {

        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Column> columns() {
            return Column.concat(input.columns(), added);
        }

        @Override
        public Relation withInputs(List<Relation> others) {
            return new Repeat(others.get(0), added, rows);
        }

        @Override
        public List<Node> nodes() {
            return rows.stream().flatMap(List::stream).toList();
        }

        @Override
        public Relation withNodes(UnaryOperator<Node> change) {
            return new Repeat(
                    input,
                    added,
                    rows.stream().map(row -> row.stream().map(change).toList()).toList());
        }
    }

    /**
     * Repeats each input row once for each element of an array. If {@code outer} is true, a row with no elements is kept once, with a null.
     */
    record Unnest(Relation input, Node array, Column element, boolean outer) implements Relation {

        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Column> columns() {
            return Column.concat(input.columns(), List.of(element));
        }

        @Override
        public Relation withInputs(List<Relation> others) {
            return new Unnest(others.get(0), array, element, outer);
        }

        @Override
        public List<Node> nodes() {
            return List.of(array);
        }

        @Override
        public Relation withNodes(UnaryOperator<Node> change) {
            return new Unnest(input, change.apply(array), element, outer);
        }
    }

    /**
     * A join of any kind but {@code RIGHT}. Until {@link Decorrelation} has run, the right side may use the left side's columns, and is
     * then evaluated for each left row.
     *
     * @param asOf whether this is an as-of join, in which the one inequality among the conditions selects only the nearest match
     */
    record Joined(Join.Kind kind, Relation left, Relation right, List<Node> conditions, boolean asOf, Location location)
            implements Relation {

        /** Returns a join with other parts, which keeps this join's location and its {@code asOf}. */
        Joined with(Join.Kind otherKind, Relation otherLeft, Relation otherRight, List<Node> others) {
            return new Joined(otherKind, otherLeft, otherRight, others, asOf, location);
        }

        /** Whether this is a plain inner join, not an as-of join, and so may be reordered with other plain inner joins. */
        boolean isInner() {
            return kind == Join.Kind.INNER && !asOf;
        }

        @Override
        public List<Relation> inputs() {
            return List.of(left, right);
        }

        @Override
        public List<Column> columns() {
            return kind.pairs() ? Column.concat(left.columns(), right.columns()) : left.columns();
        }

        @Override
        public Relation withInputs(List<Relation> others) {
            return with(kind, others.get(0), others.get(1), conditions);
        }

        @Override
        public List<Node> nodes() {
            return conditions;
        }

        @Override
        public Relation withNodes(UnaryOperator<Node> change) {
            return with(kind, left, right, conditions.stream().map(change).toList());
        }
    }

    /**
     * A row for each group, with its keys and a result for each measure. With no keys there is always one row.
     *
     * @param alwaysPresent the keys of groups that have a row even with no input
     */
    record Aggregate(
            Relation input,
            List<Column> keys,
            List<Column> results,
            List<Measure> measures,
            List<List<Node.Constant>> alwaysPresent,
            Origin origin)
            implements Relation {

        /** Returns an aggregate that has one row for each distinct combination of the keys. */
        public static Aggregate distinct(Relation input, List<Column> keys, Origin origin) {
            return new Aggregate(input, keys.stream().distinct().toList(), List.of(), List.of(), List.of(), origin);
        }

        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Column> columns() {
            return Column.concat(keys, results);
        }

        @Override
        public Relation withInputs(List<Relation> others) {
            return new Aggregate(others.get(0), keys, results, measures, alwaysPresent, origin);
        }

        @Override
        public List<Node> nodes() {
            return measures.stream()
                    .flatMap(measure -> measure.nodes().stream())
                    .toList();
        }

        @Override
        public Relation withNodes(UnaryOperator<Node> change) {
            return new Aggregate(
                    input,
                    keys,
                    results,
                    measures.stream().map(measure -> measure.withNodes(change)).toList(),
                    alwaysPresent,
                    origin);
        }
    }

    /** Adds to each row the results of window functions, computed over the rows with the same keys in the given order. */
    record Windowed(
            Relation input, List<Column> keys, List<Order> order, List<Column> results, List<WindowColumn> functions)
            implements Relation {

        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Column> columns() {
            return Column.concat(input.columns(), results);
        }

        @Override
        public Relation withInputs(List<Relation> others) {
            return new Windowed(others.get(0), keys, order, results, functions);
        }

        @Override
        public List<Node> nodes() {
            return functions.stream()
                    .flatMap(function -> function.nodes().stream())
                    .toList();
        }

        @Override
        public Relation withNodes(UnaryOperator<Node> change) {
            return new Windowed(
                    input,
                    keys,
                    order,
                    results,
                    functions.stream()
                            .map(function -> function.withNodes(change))
                            .toList());
        }
    }

    /** The rows in an order. */
    record Sorted(Relation input, List<Order> order) implements Relation {

        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Column> columns() {
            return input.columns();
        }

        @Override
        public Relation withInputs(List<Relation> others) {
            return new Sorted(others.get(0), order);
        }
    }

    /** The rows from one position, counted from 0, up to another. */
    record Limited(Relation input, long from, long to) implements Relation {

        @Override
        public List<Relation> inputs() {
            return List.of(input);
        }

        @Override
        public List<Column> columns() {
            return input.columns();
        }

        @Override
        public Relation withInputs(List<Relation> others) {
            return new Limited(others.get(0), from, to);
        }
    }

    /**
     * The rows of all its inputs, as in {@code union all}.
     *
     * @param sources for each input, the input's column for each column of the union
     */
    record United(List<Relation> inputs, List<List<Column>> sources, List<Column> columns) implements Relation {

        @Override
        public Relation withInputs(List<Relation> others) {
            return new United(others, sources, columns);
        }
    }
}

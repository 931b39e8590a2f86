package dev.weir.expressions.syntax;

import dev.weir.api.event.FieldPath;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An expression as it was written. Operators and SQL's special forms are all calls, under their usual spelling. */
public sealed interface Syntax {

    Span span();

    /** The expressions that it is made of, leaving out those inside a subquery. */
    default List<Syntax> parts() {
        return List.of();
    }

    /** Whether it or any of its parts passes a test. */
    default boolean anyMatch(Predicate<Syntax> test) {
        return test.test(this) || parts().stream().anyMatch(part -> part.anyMatch(test));
    }

    /** Splits this condition into the operands of its {@code and}s. Any other condition is returned alone. */
    default List<Syntax> conjuncts() {
        return this instanceof Call call && call.name().equals("and")
                ? call.arguments().stream()
                        .flatMap(part -> part.conjuncts().stream())
                        .toList()
                : List.of(this);
    }

    /** Where a part stands in the expression's text, and how many levels of parts it has. */
    record Span(int start, int end, int depth) {

        public Location locateIn(Expression expression) {
            return expression.at(start, end - start);
        }
    }

    /** A null, a boolean, a number or a text. */
    record Literal(@Nullable Object value, Span span) implements Syntax {}

    /** {@code ${name}}. */
    record Parameter(String name, Span span) implements Syntax {}

    /** A field, or a part of one. In a query, the path may start with a table. */
    record Reference(FieldPath path, Span span) implements Syntax {}

    /** {@code cast}, {@code ::}, a literal such as {@code date '2024-01-31'}, or, if lenient, {@code try_cast}. */
    record Conversion(Syntax operand, Type type, boolean lenient, Span span) implements Syntax {

        @Override
        public List<Syntax> parts() {
            return List.of(operand);
        }
    }

    /** A function, an operator or an aggregate. Several values in brackets are a call of {@code row}. */
    record Call(String name, List<Syntax> arguments, Clauses clauses, Span span) implements Syntax {

        public Call(String name, List<Syntax> arguments, Span span) {
            this(name, arguments, Clauses.NONE, span);
        }

        @Override
        public List<Syntax> parts() {
            List<Syntax> parts = new ArrayList<>(arguments);
            Optional.ofNullable(clauses.filter()).ifPresent(parts::add);
            clauses.orderBy().forEach(key -> parts.add(key.value()));
            if (clauses.over() != null) {
                parts.addAll(clauses.over().partitionBy());
                clauses.over().orderBy().forEach(key -> parts.add(key.value()));
            }
            return parts;
        }
    }

    /**
     * What a call of an aggregate or a window function may have beside its arguments.
     *
     * @param filter the condition of {@code filter (where ...)}
     * @param orderBy from inside the brackets, or from {@code within group}
     */
    record Clauses(
            boolean distinct,
            @Nullable Syntax filter,
            List<SortKey> orderBy,
            boolean ignoresNulls,
            @Nullable WindowSyntax over) {

        public static final Clauses NONE = new Clauses(false, null, List.of(), false, null);
    }

    /** One entry of an {@code order by}. */
    record SortKey(Syntax value, boolean descending, boolean nullsFirst) {}

    /**
     * A query that gives a value.
     *
     * @param operator for {@link Use#ANY}, the comparison
     * @param operands for {@link Use#ANY}, the values that are compared with the columns of each of its rows
     */
    record Subquery(Use use, String operator, List<Syntax> operands, Query query, Span span) implements Syntax {

        /** How the subquery's rows are used. {@code in} is {@code = any}, and {@code all} is {@code not any} of the opposite comparison. */
        public enum Use {
            VALUE,
            EXISTS,
            ANY
        }

        @Override
        public List<Syntax> parts() {
            return operands;
        }
    }
}

package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.connectors.write.FolderTypes;
import dev.weir.expressions.eval.Collation;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.lake.table.TableColumn;
import dev.weir.values.codec.ValueOrder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;

/**
 * A Weir condition translated to an Iceberg expression, with which the library picks files and finds conflicts.
 *
 * @param expression an expression that is true for every row that meets the condition
 * @param isExact whether the expression is also false for all other rows
 */
record IcebergFilter(Expression expression, boolean isExact) {
    private static final IcebergFilter UNKNOWN = new IcebergFilter(Expressions.alwaysTrue(), false);

    /** The types that Weir and Iceberg order in the same way. Floating-point numbers differ in NaN and in the sign of zero. */
    private static final Set<TypeID> COMPARABLE = Set.of(
            TypeID.BOOLEAN,
            TypeID.INTEGER,
            TypeID.LONG,
            TypeID.DECIMAL,
            TypeID.DATE,
            TypeID.TIME,
            TypeID.TIMESTAMP,
            TypeID.STRING);

    /** @param columns the columns that the condition's slots stand for */
    static IcebergFilter of(Node condition, List<TableColumn> columns, org.apache.iceberg.Schema schema) {
        return new Translator(columns, schema).translate(condition);
    }

    private IcebergFilter join(IcebergFilter other, BinaryOperator<Expression> operator) {
        return new IcebergFilter(operator.apply(expression, other.expression), isExact && other.isExact);
    }

    private record Translator(List<TableColumn> columns, org.apache.iceberg.Schema schema) {
        IcebergFilter translate(Node node) {
            if (node instanceof Node.Constant constant) {
                return new IcebergFilter(
                        constant.value() instanceof Boolean truth && truth
                                ? Expressions.alwaysTrue()
                                : Expressions.alwaysFalse(),
                        true);
            } else if (node instanceof Logic.Junction junction) {
                return junction.operands().stream()
                        .map(this::translate)
                        .reduce((first, second) ->
                                first.join(second, junction.decisive() ? Expressions::or : Expressions::and))
                        .orElseThrow();
            } else if (node instanceof Logic.IsNull test) {
                return fieldOf(test.operand())
                        .map(field -> new IcebergFilter(Expressions.isNull(field.name()), true))
                        .orElse(UNKNOWN);
            } else if (node instanceof Logic.Not not && not.operand() instanceof Logic.IsNull test) {
                return fieldOf(test.operand())
                        .map(field -> new IcebergFilter(Expressions.notNull(field.name()), true))
                        .orElse(UNKNOWN);
            } else if (node instanceof Comparison test && test.collation() instanceof Collation.Plain) {
                return test.left() instanceof Node.Constant
                        ? compare(test.right(), test.left(), test.ifGreater(), test.ifEqual(), test.ifLess())
                        : compare(test.left(), test.right(), test.ifLess(), test.ifEqual(), test.ifGreater());
            } else if (node instanceof Comparison.Between test && test.collation() instanceof Collation.Plain) {
                return compare(test.operand(), test.low(), false, true, true)
                        .join(compare(test.operand(), test.high(), true, true, false), Expressions::and);
            } else if (node instanceof Comparison.In test && test.collation() instanceof Collation.Plain) {
                return fieldOf(test.operand())
                        .map(field -> {
                            List<Object> choices = test.choices().stream()
                                    .flatMap(choice -> literal(choice, field).stream())
                                    .toList();
                            return choices.size() < test.choices().size()
                                    ? UNKNOWN
                                    : ofValues(field, Expressions.in(field.name(), choices));
                        })
                        .orElse(UNKNOWN);
            }
            return UNKNOWN;
        }

        private IcebergFilter compare(Node column, Node constant, boolean ifLess, boolean ifEqual, boolean ifGreater) {
            Operation operation = ifLess && ifGreater
                    ? Operation.NOT_EQ
                    : ifLess
                            ? (ifEqual ? Operation.LT_EQ : Operation.LT)
                            : ifGreater ? (ifEqual ? Operation.GT_EQ : Operation.GT) : Operation.EQ;
            return fieldOf(column)
                    .flatMap(field -> literal(constant, field)
                            .map(value -> ofValues(field, Expressions.predicate(operation, field.name(), value))))
                    .orElse(UNKNOWN);
        }

        /** Adds a null check to a comparison. Iceberg orders null before every value, whereas in SQL no comparison with null is true. */
        private static IcebergFilter ofValues(Types.NestedField field, Expression test) {
            return new IcebergFilter(Expressions.and(Expressions.notNull(field.name()), test), true);
        }

        /**
         * Returns the table's field that a node refers to, if it can be compared. The id must match, since a column that this write adds is
         * not in the table yet, and a name with a dot may find a member of another column.
         */
        private Optional<Types.NestedField> fieldOf(Node node) {
            return !(node instanceof Node.Slot slot)
                    ? Optional.empty()
                    : Optional.ofNullable(
                                    schema.findField(columns.get(slot.slot()).name()))
                            .filter(field ->
                                    field.fieldId() == columns.get(slot.slot()).id()
                                            && COMPARABLE.contains(field.type().typeId()));
        }

        private Optional<Object> literal(Node node, Types.NestedField field) {
            Type type = IcebergTypes.columnsOf(List.of(field), null).get(0).type();
            if (!(node instanceof Node.Constant constant)
                    || !(constant.type().kind() == type.kind()
                            || (constant.type().isExact() && type.isExact()))) {
                return Optional.empty();
            }
            try {
                Object value = FolderTypes.fit(constant.value(), type);
                return Optional.ofNullable(IcebergTypes.toIceberg(field.type(), value))
                        .filter(unused ->
                                ValueOrder.compare(requireNonNull(value), requireNonNull(constant.value())) == 0);
            } catch (BadRecordException e) {
                return Optional.empty();
            }
        }
    }
}

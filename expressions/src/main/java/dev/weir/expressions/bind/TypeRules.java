package dev.weir.expressions.bind;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Cast;
import dev.weir.expressions.eval.CheckedCollation;
import dev.weir.expressions.eval.Collation;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.OrderedText;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Moments;
import dev.weir.values.spelling.ApparentValue;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes operands fit what is done with them, or reports why they cannot. */
public final class TypeRules {
    private final StageContext context;

    public TypeRules(StageContext context) {
        this.context = context;
    }

    /**
     * Returns the operand if its type meets the need, or wraps it in a run-time check if only some of its values may. Otherwise reports a
     * problem and returns {@link Typed#NULL}.
     */
    public Typed require(Typed operand, Need need, Location location) {
        if (need.isMetBy(operand.type())) {
            return operand;
        } else if (isDoubted(operand, location)) {
            return Typed.NULL;
        } else if (!need.mayBeMetBy(operand.type())) {
            context.typeError(
                    location,
                    "needs " + need.words() + ", but has " + operand.describe()
                            + ". Convert it with cast(... as TYPE), or declare its type in the source's schema.");
            return Typed.NULL;
        }
        Node checked = new Call(new Need.Check(need, operand.field().name()), List.of(operand.node()));
        return fold(operand, new Typed(checked), location);
    }

    public Typed cast(Typed operand, Type type, boolean lenient, Location location) {
        if (!type.is(Type.Kind.STRING) && !type.is(Type.Kind.ANY) && isDoubted(operand, location)) {
            return Typed.NULL;
        } else if (!Casts.exists(operand.type(), type)) {
            context.typeError(location, "cannot cast " + operand.describe() + " to " + type + ".");
            return Typed.NULL;
        }
        Typed cast = new Typed(
                new Call(new Cast(type, lenient, operand.field().name(), context.zone()), List.of(operand.node())));
        return new Typed(fold(operand, cast, location).node(), new Field("", type).withDeclared(true));
    }

    /**
     * Converts operands to a common type. Text that is combined with dates or times is parsed as one, so {@code day < '2024-03-01'} works.
     *
     * @param verb the operation for an error message, such as "compare" in "cannot compare"
     */
    public List<Typed> unify(List<Typed> operands, String verb, Location location) {
        Optional<Typed> temporal = operands.stream()
                .filter(operand -> !operand.type().is(Type.Kind.NULL) && Need.CLOCK.isMetBy(operand.type()))
                .findFirst();
        List<Typed> read = operands.stream()
                .map(operand -> temporal.isPresent() && operand.type().is(Type.Kind.STRING)
                        ? readAsTemporal(operand, temporal.get().type(), location)
                        : operand)
                .toList();
        Type type = Type.NULL;
        Typed first = Typed.NULL;
        for (Typed operand : read) {
            Optional<Type> common = type.common(operand.type());
            if (common.isEmpty()) {
                mismatch(first, operand, verb, location);
                return Collections.nCopies(operands.size(), Typed.NULL);
            }
            first = type.is(Type.Kind.NULL) ? operand : first;
            type = common.get();
        }
        Type widest = type;
        return read.stream()
                .map(operand -> new Typed(Cast.widen(operand.node(), operand.type(), widest, context.zone()), widest))
                .toList();
    }

    /**
     * Checks an operand that a stage sorts by, because text that holds dates or numbers sorts differently from those values.
     *
     * @param filter the condition that selects the records whose values are sorted, or null for all records
     * @param written the operand as the user wrote it
     * @return the text whose order the run must check, or empty if the operand needs no check
     */
    public Optional<OrderedText> ordered(Typed operand, @Nullable Node filter, String written, Location location) {
        reportDoubts(operand, location);
        return operand.mayBeUndeclaredText()
                ? Optional.of(new OrderedText(operand.node(), filter, subject(operand, written)))
                : Optional.empty();
    }

    /**
     * How an expression compares these operands. Text is checked as it is compared, unless the user has declared it text
     * or compares it with a constant that is plainly text.
     *
     * @param equality whether it asks only if they are equal, which is checked only against a date
     * @param written the whole comparison as the user wrote it
     */
    Collation collation(List<Typed> operands, boolean equality, String written, Location location) {
        List<Typed> variables = operands.stream()
                .filter(operand -> !(operand.node() instanceof Node.Constant))
                .toList();
        List<Object> constants =
                operands.stream().flatMap(operand -> operand.known().stream()).toList();
        boolean withDate = constants.stream()
                .anyMatch(constant -> constant instanceof Text text
                        && Moments.moment(text.bytes(), text.offset(), text.offset() + text.length()) != null);
        if (equality && !withDate) {
            return Collation.PLAIN;
        } else if (operands.stream().allMatch(operand -> operand.type().is(Type.Kind.STRING))) {
            // Text against anything else is reported when the types are unified.
            operands.forEach(operand -> reportDoubts(operand, location));
        }
        List<Text> values = constants.stream()
                .filter(constant -> constant instanceof Text && ApparentValue.of(constant.toString()) != null)
                .map(Text.class::cast)
                .toList();
        if (variables.isEmpty()
                || !variables.stream().allMatch(Typed::mayBeUndeclaredText)
                || (values.isEmpty() && !constants.isEmpty())) {
            return Collation.PLAIN;
        }
        // A quoted string of plain digits may be a code rather than a number, so it is valid to compare it with any
        // other text.
        List<Text> bounds = values.stream()
                .filter(value -> !value.toString().matches("[0-9]+"))
                .toList();
        return new CheckedCollation(subject(variables.get(0), "an operand of " + written), bounds, equality);
    }

    private static String subject(Typed operand, String otherwise) {
        return operand.field().name().isEmpty()
                ? otherwise
                : "\"" + operand.field().name() + "\"";
    }

    private void reportDoubts(Typed operand, Location location) {
        if (!isDoubted(operand, location) && !operand.field().oddValue().isEmpty()) {
            context.warning(
                    location, "orders " + operand.describe() + " as text. Declare its type in the source's schema.");
        }
    }

    /**
     * Prepares operands for comparison. It unifies their types as {@link #unify} does, except that numbers of different types need no cast.
     */
    public List<Node> comparable(List<Typed> operands, Location location) {
        boolean numbers = operands.stream().allMatch(operand -> Need.NUMBER.isMetBy(operand.type()));
        // It is not yet known which values have a zone, so convert each date or timestamp to an instant in the
        // pipeline's zone first.
        boolean placed = !context.zone().equals(ZoneOffset.UTC)
                && operands.stream().anyMatch(operand -> operand.type().is(Type.Kind.ANY));
        return (numbers ? operands : unify(operands, "compare", location))
                .stream()
                        .map(operand -> placed
                                ? new Call(new Cast.Placed(context.zone()), List.of(operand.node()))
                                : operand.node())
                        .toList();
    }

    private Typed readAsTemporal(Typed text, Type other, Location location) {
        if (other.is(Type.Kind.TIME) || other.is(Type.Kind.TIMESTAMPTZ)) {
            return cast(text, other, false, location);
        }
        // Casting to a date would drop the time of day from a text that has one.
        return text.known().isPresent()
                ? require(text, Need.MOMENT, location)
                : cast(text, Type.TIMESTAMP, false, location);
    }

    /** Reports two values that have no type in common. */
    public void mismatch(Typed left, Typed right, String verb, Location location) {
        if (!isDoubted(left, location) && !isDoubted(right, location)) {
            context.typeError(
                    location,
                    "cannot " + verb + " " + left.describe() + " with " + right.describe()
                            + ". Convert one with cast(... as TYPE), or declare its type in the source's schema.");
        }
    }

    private boolean isDoubted(Typed operand, Location location) {
        if (!operand.field().doubt().isEmpty()) {
            context.typeError(
                    location,
                    "uses \"" + operand.field().name() + "\" as more than text, but "
                            + operand.field().doubt());
        }
        return !operand.field().doubt().isEmpty();
    }

    /** A conversion of a constant is done now, so that a bad one is found before the run. */
    private Typed fold(Typed operand, Typed converted, Location location) {
        try {
            return operand.known().isEmpty()
                    ? converted
                    : Typed.constant(converted.node().evaluate(new Event(EventMetadata.at(Instant.EPOCH))));
        } catch (BadRecordException e) {
            context.error(location, "has a bad value: " + e.reason() + ".");
            return Typed.NULL;
        }
    }
}

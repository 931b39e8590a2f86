package dev.weir.expressions.bind;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.eval.Arithmetic;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Shift;
import dev.weir.expressions.function.FunctionCall;
import dev.weir.expressions.function.TimeFunction;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.values.convert.Numbers;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Binds {@code + - * / %}, whose meaning depends on whether they meet numbers, dates or intervals. */
record ArithmeticBinder(Binder binder, TypeRules rules, ZoneId zone) {
    Typed bind(Syntax.Call call) {
        char operator = call.name().charAt(0);
        Syntax first = call.arguments().get(0);
        if (call.arguments().size() == 1) {
            return signed(operator, binder.bind(first, Need.NUMBER));
        }
        Syntax second = call.arguments().get(1);
        boolean additive = operator == '+' || operator == '-';
        if (additive && isInterval(second)) {
            return shift(first, (Syntax.Call) second, operator == '+' ? 1 : -1);
        } else if (operator == '+' && isInterval(first)) {
            return shift(second, (Syntax.Call) first, 1);
        }
        Typed left = binder.bind(first);
        Typed right = binder.bind(second);
        if (additive && (left.type().isMoment() || right.type().isMoment())) {
            return onDates(call, left, right);
        }
        return numbers(
                operator,
                rules.require(left, Need.NUMBER, binder.locate(first)),
                rules.require(right, Need.NUMBER, binder.locate(second)));
    }

    private static Typed numbers(char operator, Typed left, Typed right) {
        return new Typed(
                new Arithmetic(operator, left.node(), right.node()),
                Arithmetic.type(operator, left.type(), right.type()));
    }

    private static Typed signed(char sign, Typed operand) {
        if (sign == '+') {
            return operand;
        } else if (operand.known().orElse(null) instanceof Number number
                && Numbers.digits(Numbers.toDecimal(Numbers.isFinite(number) ? number : 0L)) <= Type.MAX_PRECISION) {
            return Typed.constant(Arithmetic.apply('*', number, -1L));
        }
        return new Typed(
                new Arithmetic('*', operand.node(), new Node.Constant(-1L)),
                Arithmetic.type('-', Type.INT, operand.type()));
    }

    /** Whether it is an interval, or a multiple of one. */
    private static boolean isInterval(Syntax syntax) {
        return syntax instanceof Syntax.Call call
                && (call.name().equals("interval")
                        || (call.name().equals("*")
                                && call.arguments().stream().anyMatch(ArithmeticBinder::isInterval)));
    }

    private Typed shift(Syntax moment, Syntax.Call amount, int sign) {
        Typed operand = binder.bind(moment, Need.CLOCK);
        List<Node> operands = new ArrayList<>(List.of(operand.node()));
        Syntax.Call interval = amount;
        while (interval.name().equals("*")) {
            int side = isInterval(interval.arguments().get(0)) ? 0 : 1;
            operands.add(binder.bind(interval.arguments().get(1 - side), Need.INTEGER)
                    .node());
            interval = (Syntax.Call) interval.arguments().get(side);
        }
        Typed first = binder.bind(interval.arguments().get(0));
        String text = first.known().map(Object::toString).orElse("");
        if (interval.arguments().size() == 2) {
            if (first.known().isEmpty()) {
                operands.add(rules.require(first, Need.INTEGER, binder.locate(interval))
                        .node());
                text = "1";
            }
            text += " " + ((Syntax.Literal) interval.arguments().get(1)).value();
        }
        Optional<Shift> shift = Shift.of(operand.type(), text, sign, zone);
        return shift.isPresent()
                ? new Typed(new Call(shift.get(), operands))
                : binder.problem(
                        interval,
                        "cannot read the interval '" + text
                                + "'. Write whole amounts with their units, as in '1 day 30 minutes'.");
    }

    private Typed onDates(Syntax.Call call, Typed left, Typed right) {
        boolean minus = call.name().equals("-");
        if (minus && isDate(left) && isDate(right)) {
            return new Typed(new Call(
                    new FunctionCall(TimeFunction.DATE_DIFF, Type.LONG, zone),
                    List.of(new Node.Constant(Text.of("day")), right.node(), left.node())));
        }
        Typed date = left.type().isMoment() || minus ? left : right;
        Typed days = left.type().isMoment() || minus ? right : left;
        if (!isDate(date) || days.type().isMoment()) {
            return binder.typeProblem(
                    call,
                    "cannot use " + call.name() + " on " + left.describe() + " and " + right.describe()
                            + ". Add an interval, or measure with date_diff('second', from, to).");
        }
        Node count = rules.require(
                        signed(call.name().charAt(0), rules.require(days, Need.INTEGER, binder.locate(call))),
                        Need.INTEGER,
                        binder.locate(call))
                .node();
        return new Typed(
                new Call(new FunctionCall(TimeFunction.ADD_DAYS, Type.DATE, zone), List.of(date.node(), count)));
    }

    private static boolean isDate(Typed operand) {
        return operand.type().is(Type.Kind.DATE) || operand.type().is(Type.Kind.NULL);
    }
}

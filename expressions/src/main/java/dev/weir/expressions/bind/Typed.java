package dev.weir.expressions.bind;

import dev.weir.api.event.FieldRef;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.Node;
import dev.weir.values.convert.Values;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A bound expression and what is known of its values.
 *
 * @param field the field that the expression reads, if that is all it does; otherwise one with no name
 */
public record Typed(Node node, Field field) {
    /**
     * The null constant, which also replaces a subexpression that has a problem. It fits every type, so one mistake gives only one message.
     */
    public static final Typed NULL = constant(null);

    public Typed(Node node, Type type) {
        this(node, new Field("", type));
    }

    public Typed(Node node) {
        this(node, node.type());
    }

    public static Typed of(FieldRef field) {
        return new Typed(Node.of(field), field.field().named(field.path().toString()));
    }

    public static Typed constant(@Nullable Object value) {
        return new Typed(new Node.Constant(value));
    }

    public Type type() {
        return field.type();
    }

    /** The value, if it is known when the stage is planned and is not null. */
    public Optional<Object> known() {
        return node instanceof Node.Constant constant ? Optional.ofNullable(constant.value()) : Optional.empty();
    }

    /** Returns whether the values may be text that the user has not declared as a string, and that may therefore hold numbers or dates. */
    public boolean mayBeUndeclaredText() {
        return type().is(Type.Kind.ANY) || (type().is(Type.Kind.STRING) && !field.declared());
    }

    /** The result of choosing among these operands. Its type counts as declared if each is declared or a constant. */
    public static Typed oneOf(Node node, Type type, List<Typed> operands) {
        boolean declared = operands.stream()
                .allMatch(operand -> operand.field.declared() || operand.node instanceof Node.Constant);
        return new Typed(node, new Field("", type).withDeclared(declared));
    }

    /** Describes the expression and its type for a message, such as {@code "price" (string)}. */
    public String describe() {
        String what = field.name().isEmpty()
                ? known().map(Values::describe).orElse("an expression")
                : "\"" + field.name() + "\"";
        return what + " (" + type() + (field.oddValue().isEmpty() ? "" : ", since it holds " + field.oddValue()) + ")";
    }
}

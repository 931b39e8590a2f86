package dev.weir.expressions.bind;

import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.syntax.Syntax;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The scope of an expression over one record. It remembers which fields were used. */
public final class RecordScope implements Scope {
    private final StageContext context;
    private final Schema schema;
    private final Set<String> used = new LinkedHashSet<>();

    public RecordScope(StageContext context, Schema schema) {
        this.context = context;
        this.schema = schema;
    }

    /** The top-level fields that the expressions bound so far read. */
    public Set<String> used() {
        return used;
    }

    public Typed bind(Expression expression) {
        return Binder.bind(expression, this, context, Need.ANY);
    }

    public Node condition(Expression expression) {
        return Binder.bind(expression, this, context, Need.BOOLEAN).node();
    }

    /** Binds a field that is named in a list or a map key. */
    public FieldRef field(Name name) {
        return use(context.field(schema, name));
    }

    @Override
    public Typed reference(FieldPath path, Location location) {
        return Typed.of(use(context.field(schema, path, location)));
    }

    @Override
    public boolean has(String name) {
        return schema.find(name) >= 0;
    }

    private FieldRef use(FieldRef field) {
        if (field.slot() >= 0) {
            used.add(field.path().root());
        }
        return field;
    }

    @Override
    public Optional<Typed> aggregate(Syntax.Call call, Expression expression) {
        if (AggregateNames.isWindowFunction(call.name()) || call.clauses().over() != null) {
            context.error(
                    expression.at(call.span().start(), call.name().length()),
                    "cannot use " + call.name()
                            + " here: it belongs in a window stage, and not inside an aggregate or another of its kind. Two stages in a row do that.");
            return Optional.of(Typed.NULL);
        } else if (!AggregateNames.isAggregate(call.name())) {
            return Optional.empty();
        }
        String advice = call.arguments().size() > 1 && List.of("min", "max").contains(call.name())
                ? " To compare values of one record, use least or greatest."
                : "";
        context.error(
                expression.at(call.span().start(), call.name().length()),
                "cannot use the aggregate " + call.name()
                        + " here: it belongs in group-by, pivot, window or assert, and not inside another." + advice);
        return Optional.of(Typed.NULL);
    }
}

package dev.weir.transforms.group;

import dev.weir.api.event.FieldPath;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.StageContext;
import dev.weir.expressions.bind.AggregateNames;
import dev.weir.expressions.bind.Binder;
import dev.weir.expressions.bind.RecordScope;
import dev.weir.expressions.bind.Scope;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.expressions.syntax.WindowSyntax;
import dev.weir.transforms.order.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The scope of the {@code window} stage's expressions. They see the input's slots, followed by one slot for each window column. */
final class WindowScope implements Scope {

    private final StageContext context;
    private final List<Ordering.Term> order;
    private final List<WindowColumn> columns = new ArrayList<>();
    private RecordScope records;

    /**
     * @param order the sort terms in the stage's {@code order-by}
     */
    WindowScope(StageContext context, List<Ordering.Term> order) {
        this.context = context;
        this.order = order;
        this.records = new RecordScope(context, context.input());
    }

    Typed bind(Expression expression) {
        records = new RecordScope(context, context.input());
        return Binder.bind(expression, this, context, Need.ANY);
    }

    /** Returns the input fields read by the expression that was bound last. */
    Set<String> used() {
        return records.used();
    }

    List<WindowColumn> columns() {
        return columns;
    }

    private int slotOf(WindowColumn column) {
        if (!columns.contains(column)) {
            columns.add(column);
        }
        return context.input().size() + columns.indexOf(column);
    }

    @Override
    public Typed reference(FieldPath path, Location location) {
        return records.reference(path, location);
    }

    @Override
    public boolean has(String name) {
        return records.has(name);
    }

    @Override
    public Optional<Typed> aggregate(Syntax.Call call, Expression expression) {
        WindowCalls calls = new WindowCalls(records, (column, type) -> slotOf(column), context);
        WindowSyntax over = call.clauses().over();
        if (over == null) {
            if (order.isEmpty()
                    && (AggregateNames.isAggregate(call.name()) || AggregateNames.isWindowFunction(call.name()))) {
                context.error(
                        call.span().locateIn(expression),
                        "needs the property \"order-by\" for " + call.name()
                                + ". For an aggregate of all of a key's records, add `over ()`.");
            }
            return calls.bind(call, null, expression);
        } else if (!over.base().isEmpty()
                || !over.partitionBy().isEmpty()
                || !over.orderBy().isEmpty()) {
            context.error(
                    over.span().locateIn(expression),
                    "can have only a frame after over. Its `keys` and `order-by` say the rest.");
        }
        List<Syntax.SortKey> keys = order.stream()
                .map(term -> new Syntax.SortKey(
                        new Syntax.Reference(term.field().path(), over.span()), term.descending(), false))
                .toList();
        return calls.bind(
                call,
                over.frame() == null ? Frame.WHOLE_GROUP : calls.frame(over.frame(), keys, expression),
                expression);
    }
}

package dev.weir.expressions.bind;

import dev.weir.api.event.FieldPath;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.syntax.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What the names in an expression mean. */
public interface Scope {

    Typed reference(FieldPath path, Location location);

    /** Returns whether a field has this name. If so, the name means the field and not a function such as {@code current_date}. */
    boolean has(String name);

    /**
     * Binds a call of an aggregate or a window function, or reports a problem if the scope does not allow one. Returns empty for any other
     * call.
     */
    Optional<Typed> aggregate(Syntax.Call call, Expression expression);

    /**
     * Binds a subquery. The parser produces subqueries only inside a query.
     *
     * @param needed supplies the conditions under which the enclosing expression uses the subquery's value
     */
    default Typed subquery(Syntax.Subquery subquery, Supplier<List<Node>> needed) {
        throw new IllegalStateException("Only a query has subqueries");
    }
}

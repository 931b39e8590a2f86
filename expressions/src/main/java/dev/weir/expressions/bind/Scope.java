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

    /** Whether a field has this name, which then does not stand for a function such as {@code current_date}. */
    boolean has(String name);

    /** Binds the call if it is an aggregate or a window function, which a scope may refuse. */
    Optional<Typed> aggregate(Syntax.Call call, Expression expression);

    /**
     * Binds a subquery. The parser gives one only inside a query.
     *
     * @param needed gives the conditions under which the expression around it comes to use its value
     */
    default Typed subquery(Syntax.Subquery subquery, Supplier<List<Node>> needed) {
        throw new IllegalStateException("Only a query has subqueries");
    }
}

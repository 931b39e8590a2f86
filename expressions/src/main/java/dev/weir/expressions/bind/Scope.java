package dev.weir.expressions.bind;

import dev.weir.api.event.FieldPath;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.expressions.syntax.Syntax;
import java.util.Optional;

/** What the names in an expression mean. */
public interface Scope {

    Typed reference(FieldPath path, Location location);

    /** Whether a field has this name, which then does not stand for a function such as {@code current_date}. */
    boolean has(String name);

    /** Binds the call if it is an aggregate or a window function, which a scope may refuse. */
    Optional<Typed> aggregate(Syntax.Call call, Expression expression);

    /** Binds a subquery. The parser gives one only inside a query. */
    default Typed subquery(Syntax.Subquery subquery) {
        throw new IllegalStateException("Only a query has subqueries");
    }
}

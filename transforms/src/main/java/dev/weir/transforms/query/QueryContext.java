package dev.weir.transforms.query;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.StageContext;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.transforms.relational.ColumnPool;
import dev.weir.transforms.relational.Relation;
import java.util.Collection;
import java.util.Map;

/** What all the parts of one query share while it is bound. */
final class QueryContext {

    /** The limit on selects bound for one query. A correlated query is bound again for each use, so nested uses multiply the count. */
    private static final int MAX_SELECTS = 5000;

    private static final int MAX_COLUMNS = 200_000;

    private final Expression text;
    private final StageContext stage;
    private final Map<String, Integer> tables;
    private final ColumnPool pool = new ColumnPool();
    private int selects;
    private int groups;

    /**
     * @param tables maps each table name to the position of its input among the stage's inputs
     */
    QueryContext(Expression text, StageContext stage, Map<String, Integer> tables) {
        this.text = text;
        this.stage = stage;
        this.tables = tables;
    }

    Expression text() {
        return text;
    }

    StageContext stage() {
        return stage;
    }

    Map<String, Integer> tables() {
        return tables;
    }

    ColumnPool pool() {
        return pool;
    }

    Location locate(Syntax.Span span) {
        return span.locateIn(text);
    }

    String written(Syntax.Span span) {
        return text.text().substring(span.start(), span.end());
    }

    /** Reports an error, and returns a null value as a placeholder for the faulty expression. */
    Typed problem(Syntax.Span span, String message) {
        stage.error(locate(span), message);
        return Typed.NULL;
    }

    /**
     * @param parts the pieces of the query's text that say what the aggregate computes
     */
    Relation.Origin origin(Syntax.Span span, Collection<String> parts) {
        return new Relation.Origin(++groups, String.join(", ", parts).replaceAll("\\s+", " "), locate(span));
    }

    /** @throws UserException if the query has grown past the limits */
    void countSelect() {
        if (++selects > MAX_SELECTS || pool.size() > MAX_COLUMNS) {
            throw new UserException("has a query that, once spelled out, is past the limit of " + MAX_SELECTS
                    + " selects or " + MAX_COLUMNS + " columns. Split it over several stages.");
        }
    }
}

package dev.weir.expressions.eval;

import dev.weir.api.schema.Type;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value that a stage sorts by, and that may be text which looks like numbers or dates. The node evaluates to that value.
 *
 * @param filter the condition that selects the records whose values are sorted, or null for all records
 * @param subject the field or the expression, as a message names it
 */
public record OrderedText(Node value, @Nullable Node filter, String subject) implements Node {
    @Override
    public Type type() {
        return value.type();
    }

    @Override
    public List<Node> children() {
        return List.of(value);
    }

    @Override
    public boolean canFailItself() {
        return false;
    }

    @Override
    public Vector compute(Evaluation run, Selection rows) {
        return run.values(value, rows);
    }
}

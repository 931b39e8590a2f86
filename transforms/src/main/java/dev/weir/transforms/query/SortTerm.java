package dev.weir.transforms.query;

import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.OrderedText;
import dev.weir.expressions.syntax.Syntax;
import java.util.Optional;

/**
 * A bound entry of an {@code order by}.
 *
 * @param checkedAs the name under which the value's text is checked before it is ordered, or empty if it needs no check
 */
record SortTerm(Typed value, boolean descending, boolean nullsFirst, String checkedAs) {

    static SortTerm of(Typed value, Syntax.SortKey key, QueryContext context) {
        Syntax.Span span = key.value().span();
        Optional<OrderedText> text =
                new TypeRules(context.stage()).ordered(value, null, context.written(span), context.locate(span));
        return new SortTerm(
                value,
                key.descending(),
                key.nullsFirst(),
                text.map(OrderedText::subject).orElse(""));
    }
}

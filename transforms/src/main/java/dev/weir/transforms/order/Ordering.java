package dev.weir.transforms.order;

import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.OrderedText;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An order of records: by some named fields, then by all the other fields, so that no result depends on the order of the input.
 *
 * @param texts the named fields whose values a {@link TextOrderCheck} must sample
 */
public record Ordering(List<Term> terms, Schema schema, List<OrderedText> texts) implements Serializable {
    private static final Pattern DIRECTION = Pattern.compile("(.*\\S)\\s+(asc|desc)", Pattern.CASE_INSENSITIVE);

    /** One field to order by. */
    public record Term(FieldRef field, boolean descending) implements Serializable {}

    /** Binds a list such as {@code [revenue desc, name]}. */
    public static Ordering bind(List<Name> names, StageContext context) {
        Schema schema = context.input();
        List<Term> terms = new ArrayList<>();
        List<OrderedText> texts = new ArrayList<>();
        for (Name name : names) {
            Matcher direction = DIRECTION.matcher(name.text());
            boolean directed = schema.find(name.text()) < 0 && direction.matches();
            FieldRef field = context.field(schema, directed ? new Name(direction.group(1), name.location()) : name);
            new TypeRules(context)
                    .ordered(Typed.of(field), null, name.text(), name.location())
                    .ifPresent(texts::add);
            terms.add(new Term(field, directed && direction.group(2).equalsIgnoreCase("desc")));
        }
        return of(terms, schema, texts);
    }

    /** The order of these terms, and then of the schema's other fields. */
    public static Ordering of(List<Term> named, Schema schema, List<OrderedText> texts) {
        List<Term> terms = new ArrayList<>(named);
        for (int slot = 0; slot < schema.size(); slot++) {
            FieldRef field = FieldRef.at(schema, slot);
            if (named.stream().noneMatch(term -> term.field().path().equals(field.path()))) {
                terms.add(new Term(field, false));
            }
        }
        return new Ordering(terms, schema, texts);
    }

    /** Returns the field flow of a stage that uses this order. The stage reads every field, since any may break a tie. */
    public FieldFlow flow() {
        return FieldFlow.passing(schema).readsAll(0, schema).neverRejects();
    }
}

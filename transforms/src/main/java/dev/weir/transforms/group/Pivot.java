package dev.weir.transforms.group;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.bind.RecordScope;
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.values.convert.Casts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The {@code pivot} stage. */
public final class Pivot implements Plugin<Pivot.Config> {
    @Stage(
            type = "pivot",
            doc =
                    "Gives one record for each key, with a field for each value of a column. Without `values` it finds them in the whole input, up to 1,000, and the fields are in the order of the values. Empty text then gives the field `empty`, and a null the field `null`.",
            example = """
            keys: [region]
            column: size
            values: [small, large]
            aggregate: sum(amount)""")
    public record Config(
            @Property(value = "The fields to group by.", mayBeEmpty = true)
            List<Name> keys,

            @Property("The field whose values become fields.")
            Name column,

            @Property(
                    value =
                            "The values to make fields of, which are also the fields' names. A record with another value, or a null, counts in no field, and the report counts it as `unlisted`. Its key still gets a record. A stream needs this list.",
                    mayBeEmpty = true)
            List<Name> values,

            @Property("What each new field holds: an expression over aggregates.")
            Expression aggregate) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        RecordScope scope = new RecordScope(context, context.input());
        FieldRef field = scope.field(config.column());
        Typed column = Typed.of(field);
        if (column.type().isDynamic()) {
            column = new TypeRules(context)
                    .cast(column, Type.STRING, false, config.column().location());
        }
        Planning planning = new Planning(config, context, new Grouping(config.keys(), context), column, scope.used());
        return config.values().isEmpty() ? planning.guessing(field) : planning.listed();
    }

    /** @param read the input fields that the column is read from */
    private record Planning(Config config, StageContext context, Grouping grouping, Typed column, Set<String> read) {
        StagePlan listed() {
            List<Object> listed = new ArrayList<>();
            for (Name value : config.values()) {
                Object wanted = null;
                try {
                    wanted = Casts.EXACT.cast(Text.of(value.text()), column.type(), context.zone());
                    Optional.ofNullable(wanted).ifPresent(listed::add);
                } catch (BadRecordException e) {
                    context.typeError(
                            value.location(),
                            "lists a value that " + column.describe() + " cannot have: " + e.reason() + ".");
                }
                grouping.add(value, config.aggregate(), equalTo(wanted), read);
            }
            PivotValues values = valuesOf(listed);
            return grouping.plan(new ListedPivot(groups(values, fieldsOf(values, listed))), read, Schema.Extent.CLOSED);
        }

        /** Maps each value's number to the position of its field. The array is empty unless values and fields correspond one to one. */
        private int[] fieldsOf(PivotValues values, List<Object> listed) {
            Map<@Nullable Object, Integer> numbers = values.numbered();
            if (values.size() != config.values().size() || !numbers.keySet().containsAll(listed)) {
                return new int[0];
            }
            int[] fields = new int[listed.size()];
            for (int field = 0; field < fields.length; field++) {
                fields[requireNonNull(numbers.get(listed.get(field)))] = field;
            }
            return fields;
        }

        private PivotGroups groups(PivotValues values, int[] fields) {
            return new PivotGroups(
                    grouping.operator(),
                    column.node(),
                    values,
                    PivotCells.plan(grouping, config.aggregate(), fields, context.input())
                            .orElse(null));
        }

        StagePlan guessing(FieldRef field) {
            PivotValues guess = context.learned()
                    .map(PivotValues.class::cast)
                    // A source may have changed the column's type since those values were found.
                    .filter(learned -> learned.type().equals(column.type()))
                    .orElseGet(() -> sampled(field));
            if (guess.size() > GuessingPivot.MAX_VALUES) {
                throw new UserException(GuessingPivot.TOO_MANY);
            }
            for (String text : guess.texts()) {
                add(text.isEmpty() ? "empty" : text, equalTo(guess.parse(text)));
            }
            if (guess.hasNull()) {
                add("null", new Logic.IsNull(column.node()));
            } else if (guess.texts().isEmpty()) {
                // There is no field yet, and a mistake in the aggregate should still be found before the run.
                new Grouping(config.keys(), context).add(new Name("", location()), config.aggregate(), null, read);
            }
            return grouping.plan(
                    new GuessingPivot(
                            groups(guess, IntStream.range(0, guess.size()).toArray())),
                    read,
                    Schema.Extent.OPEN);
        }

        private PivotValues sampled(FieldRef field) {
            return valuesOf(context.sample(field).stream()
                    .map(value -> Casts.EXACT.cast(value, column.type(), context.zone()))
                    .toList());
        }

        private PivotValues valuesOf(List<? extends @Nullable Object> values) {
            return PivotValues.of(column.type(), context.zone(), values);
        }

        private void add(String name, Node condition) {
            grouping.add(new Name(name, location()), config.aggregate(), condition, read);
        }

        private Location location() {
            return config.column().location();
        }

        private Node equalTo(@Nullable Object value) {
            return Comparison.of("=", column.node(), new Node.Constant(value));
        }
    }
}

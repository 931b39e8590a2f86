package dev.weir.transforms.group;

import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.keyed.Stateful;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.expressions.bind.Binder;
import dev.weir.expressions.bind.FieldList;
import dev.weir.expressions.bind.RecordScope;
import dev.weir.expressions.bind.Scope;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.transforms.table.Fold;
import dev.weir.transforms.table.StreamState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Plans a stage that groups. It is also the scope of the stage's expressions, in which a field outside an aggregate must be a key. */
final class Grouping implements Scope {
    private final StageContext context;
    private final FieldList keys;
    private List<Measure> measures = new ArrayList<>();
    private final List<Node> outputs = new ArrayList<>();
    private final FieldFlow flow;
    private final Map<String, Node> written = new LinkedHashMap<>();
    private Schema schema;
    private final List<String> layout = new ArrayList<>();
    private Optional<Duration> expiry = Optional.empty();
    private Stateful.Output output = Stateful.Output.ALL;

    /**
     * The scope of the aggregates' arguments in the output field that is being added. {@code condition} is that field's record filter, or
     * null if it has none.
     */
    private RecordScope records;

    private @Nullable Node condition;

    Grouping(List<Name> keyNames, StageContext context) {
        this.context = context;
        this.keys = FieldList.bind(keyNames, context);
        this.flow = keys.feed(new FieldFlow()).reads(0, keys.roots());
        this.schema = new Schema(keys.fields(), Schema.Extent.CLOSED);
        this.records = new RecordScope(context, context.input());
        for (FieldRef key : keys.references()) {
            outputs.add(new Node.Slot(measures.size()));
            layout.add(key.path() + ": " + key.type());
            measures.add(Measure.ofKey(Node.of(key)));
        }
    }

    /**
     * Adds an output field.
     *
     * @param only the condition that selects the records to aggregate, or null for all records
     * @param conditionFields the input fields that the condition reads
     */
    void add(Name name, Expression expression, @Nullable Node only, Set<String> conditionFields) {
        add(name, expression, Need.ANY, only, conditionFields);
    }

    /** Adds an output field that must be true, false or null. */
    void addCondition(Name name, Expression expression) {
        add(name, expression, Need.BOOLEAN, null, Set.of());
    }

    /** Adds an output field for the value of each aggregate call bound so far, and returns the fields' slots by the text of the call. */
    Map<String, Integer> exposeAggregates() {
        Map<String, Integer> slots = new LinkedHashMap<>();
        written.forEach((text, value) -> {
            slots.put(text, outputs.size());
            schema = schema.with(new Field("\0" + text, Type.ANY));
            outputs.add(value);
        });
        return slots;
    }

    private void add(Name name, Expression expression, Need need, @Nullable Node only, Set<String> conditionFields) {
        records = new RecordScope(context, context.input());
        records.used().addAll(conditionFields);
        condition = only;
        Typed value = Binder.bind(expression, this, context, need);
        if (schema.indexOf(name.text()) >= 0) {
            context.error(name.location(), "would have two fields called \"" + name.text() + "\".");
            return;
        }
        schema = schema.with(
                new Field(name.text(), value.type()).withDeclared(value.field().declared()));
        outputs.add(value.node());
        layout.add(name.text() + ": " + value.type() + " = " + expression.text().strip()
                + (only == null ? "" : " by " + new TreeSet<>(conditionFields)));
        flow.feeds(name.text(), 0, records.used()).reads(0, records.used());
    }

    /** Sets how long a group's state is kept on a stream, and which groups each batch emits. */
    void carry(Optional<Duration> keptFor, Stateful.Output emitted) {
        expiry = keptFor;
        output = emitted;
    }

    StagePlan plan() {
        return StagePlan.of(operator(), schema, flow);
    }

    /** Returns the plan of a stage whose operator wraps {@link #operator} and also reads the input fields in {@code read}. */
    StagePlan plan(Operator wrapper, Set<String> read, Schema.Extent extent) {
        return StagePlan.of(wrapper, new Schema(schema.fields(), extent), flow.reads(0, read));
    }

    Measures measures() {
        return new Measures(keys.references().size(), measures);
    }

    /** Returns the keys and the measures that an output field would need if it were the only one. The field is not added. */
    Measures measuresOf(Expression expression, Node only) {
        List<Measure> all = measures;
        measures = new ArrayList<>(all.subList(0, keys.references().size()));
        records = new RecordScope(context, context.input());
        condition = only;
        Binder.bind(expression, this, context, Need.ANY);
        Measures own = measures();
        measures = all;
        return own;
    }

    Aggregation operator() {
        List<Fold> folds = measures().folds();
        return new Aggregation(
                measures(),
                outputs,
                schema,
                StreamState.of(folds, expiry, context),
                output,
                String.join(", ", layout) + " " + folds);
    }

    @Override
    public Typed reference(FieldPath path, Location location) {
        FieldRef field = context.field(context.input(), path, location);
        for (int i = 0; i < keys.references().size(); i++) {
            if (keys.references().get(i).path().equals(field.path())) {
                records.used().add(field.path().root());
                return new Typed(new Node.Slot(i), field.field());
            }
        }
        if (field.slot() >= 0) {
            context.error(
                    location,
                    "uses \"" + path + "\" outside an aggregate. Add it to keys, or wrap it, as in max(" + path + ").");
        }
        return Typed.NULL;
    }

    @Override
    public boolean has(String name) {
        return records.has(name);
    }

    @Override
    public Optional<Typed> aggregate(Syntax.Call call, Expression expression) {
        if (call.clauses().over() != null) {
            return records.aggregate(call, expression);
        }
        Optional<Typed> bound = new Aggregates(records, condition, false, (measure, type) -> slotOf(measure), context)
                .bind(call, expression);
        bound.ifPresent(value -> written.put(
                expression.text().substring(call.span().start(), call.span().end()), value.node()));
        return bound;
    }

    /** Returns the slot of a measure, adding it if it is new. Aggregates share equal measures, as sum and avg of one field do. */
    private int slotOf(Measure measure) {
        if (!measures.contains(measure)) {
            measures.add(measure);
        }
        return measures.indexOf(measure);
    }
}

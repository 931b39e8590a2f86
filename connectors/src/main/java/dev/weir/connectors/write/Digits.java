package dev.weir.connectors.write;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Guessing;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Numbers;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Infers how many digits after the point a sink's values need, wherever the type leaves the scale open but the file format must fix it: in
 * a plain {@code decimal}, or a timestamp. A task guesses from its first records, and reports what all its records need.
 */
public final class Digits implements Serializable {
    private static final long serialVersionUID = 1;

    static final int MICROS = 6;
    static final int NANOS = 9;

    /** The precision from which a decimal is taken to be a quotient that has already been rounded. */
    private static final int ROUNDED_PRECISION = Type.MAX_PRECISION - 1;

    /** The fewest significant digits that such a quotient may be truncated to, which is as many as a double has. */
    private static final int KEPT_PRECISION = 17;

    /**
     * The scale that quotients are cut to in a folder that later runs append to. The first scale stays, so this leaves 18 digits before the
     * point.
     */
    private static final int ROOMY_SCALE = 20;

    /** The need of each field whose scale is open, keyed by the field's path and in the schema's order. */
    private final Map<List<String>, Need> needs = new LinkedHashMap<>();

    /** The digits before and after the point that the values of one field need. */
    private static final class Need implements Serializable {
        private static final long serialVersionUID = 1;

        int scale;
        int leastScale;
        int whole;

        /** The scale of the task's files, or -1 until it is chosen. */
        int chosen = -1;

        boolean leavesRoom;

        void add(Object value) {
            if (value instanceof Number number) {
                BigDecimal decimal = Numbers.toDecimal(number);
                scale = Math.max(scale, decimal.scale());
                whole = Math.max(whole, decimal.signum() == 0 ? 0 : decimal.precision() - decimal.scale());
                leastScale = Math.max(leastScale, leastScaleOf(decimal));
            } else if (((TemporalAccessor) value).isSupported(ChronoField.NANO_OF_SECOND)
                    && ((TemporalAccessor) value).get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
                scale = NANOS;
            }
        }

        int best() {
            int wanted = leavesRoom ? Math.min(scale, Math.max(leastScale, ROOMY_SCALE)) : scale;
            return Math.max(0, Math.min(wanted, Type.MAX_PRECISION - whole));
        }
    }

    /** @param addedTo whether later runs will have to fit their values into the scales that this one chooses */
    public Digits(Schema schema, Set<Type.Kind> kinds, boolean addedTo) {
        schema.fields().forEach(field -> find(List.of(field.name()), field.type(), kinds));
        needs.values().forEach(need -> need.leavesRoom = addedTo);
    }

    private static int leastScaleOf(BigDecimal decimal) {
        return decimal.scale() - (decimal.precision() >= ROUNDED_PRECISION ? decimal.precision() - KEPT_PRECISION : 0);
    }

    /** Truncates a rounded quotient to the type's scale, if that leaves it enough digits. Any other number is returned unchanged. */
    static BigDecimal cutQuotient(BigDecimal decimal, Type type) {
        return type.is(Type.Kind.DECIMAL)
                        && type.scale() >= Math.max(0, leastScaleOf(decimal))
                        && type.scale() < decimal.scale()
                ? decimal.setScale(type.scale(), RoundingMode.DOWN)
                : decimal;
    }

    private void find(List<String> path, Type type, Set<Type.Kind> kinds) {
        if (kinds.contains(type.kind()) && (!type.isExact() || type.scale() == Type.FREE_SCALE)) {
            Need need = new Need();
            need.scale = type.isExact() ? 0 : MICROS;
            needs.put(path, need);
        }
        type.members().fields().forEach(member -> find(append(path, member.name()), member.type(), kinds));
    }

    private static List<String> append(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }

    public Digits copy() {
        return org.apache.commons.lang3.SerializationUtils.clone(this);
    }

    boolean isChosen() {
        return needs.values().stream().allMatch(need -> need.chosen >= 0);
    }

    /** Returns a predicate that records what a batch's values need, and tests whether the chosen scales still hold them. */
    public Predicate<Batch> observer(Schema schema) {
        Predicate<Batch> all = batch -> true;
        for (Map.Entry<List<String>, Need> place : needs.entrySet()) {
            List<String> path = place.getKey();
            Need need = place.getValue();
            int slot = schema.indexOf(path.get(0));
            boolean mayCut = need.chosen >= 0 && need.chosen < need.scale;
            Predicate<Batch> others = all;
            all = batch -> {
                observe(
                        batch.column(slot),
                        batch.selection(),
                        schema.field(slot).type(),
                        path,
                        need);
                return others.test(batch)
                        && (mayCut ? need.leastScale : need.scale) <= need.chosen
                        && need.whole + need.chosen <= Type.MAX_PRECISION;
            };
        }
        return all;
    }

    private static void observe(Vector column, Selection rows, Type type, List<String> path, Need need) {
        if (!(column instanceof LongVector longs) || longs.kind() == LongVector.Kind.TIME) {
            for (int i = 0; i < rows.count(); i++) {
                observe(column.value(rows.rows()[i]), type, path, 1, need);
            }
        } else if (longs.kind() == LongVector.Kind.NUMBER) {
            long least = 0;
            long greatest = 0;
            int scale = 0;
            for (int i = 0; i < rows.count(); i++) {
                int row = rows.rows()[i];
                if (!longs.isNull(row)) {
                    least = Math.min(least, longs.values()[row]);
                    greatest = Math.max(greatest, longs.values()[row]);
                    scale = Math.max(scale, longs.ownScale(row));
                }
            }
            need.add(BigDecimal.valueOf(least, longs.scale()).setScale(scale, RoundingMode.UNNECESSARY));
            need.add(BigDecimal.valueOf(greatest, longs.scale()).setScale(scale, RoundingMode.UNNECESSARY));
        }
    }

    private static void observe(@Nullable Object value, Type type, List<String> path, int depth, Need need) {
        if (value != null && depth == path.size()) {
            need.add(value);
        } else if (value instanceof Map<?, ?> members && type.is(Type.Kind.RECORD)) {
            String name = path.get(depth);
            observe(
                    members.get(name),
                    type.members().field(type.members().indexOf(name)).type(),
                    path,
                    depth + 1,
                    need);
        } else if (value != null) {
            (value instanceof Map<?, ?> members ? members.values() : (List<?>) value)
                    .forEach(element -> observe(element, type.element(), path, depth + 1, need));
        }
    }

    /**
     * Chooses the scales that are still open from the values seen so far, and returns the schema with them. For a timestamp, the scale is
     * its number of fractional-second digits.
     */
    public Schema choose(Schema schema) {
        needs.values().forEach(need -> need.chosen = need.chosen < 0 ? need.best() : need.chosen);
        return settle(schema, List.of());
    }

    private Schema settle(Schema schema, List<String> parent) {
        return new Schema(
                schema.fields().stream()
                        .map(field -> {
                            List<String> path = append(parent, field.name());
                            Type type = field.type();
                            Need need = needs.get(path);
                            return new Field(
                                    field.name(),
                                    new Type(
                                            type.kind(),
                                            type.precision(),
                                            need == null ? type.scale() : need.chosen,
                                            settle(type.members(), path)));
                        })
                        .toList(),
                schema.extent());
    }

    /**
     * Merges what the tasks' values needed, and returns a revision if the files must be written again with other scales.
     *
     * @throws UserException if the values of some field do not fit in 38 digits at any one scale
     */
    public Optional<Guessing.Revision> verify(List<Serializable> findings) {
        Digits all = copy();
        List<String> changes = new ArrayList<>();
        all.needs.forEach((path, need) -> {
            List<Need> found = findings.stream()
                    .map(finding -> requireNonNull(((Digits) finding).needs.get(path)))
                    .toList();
            for (Need each : found) {
                need.scale = Math.max(need.scale, each.scale);
                need.leastScale = Math.max(need.leastScale, each.leastScale);
                need.whole = Math.max(need.whole, each.whole);
            }
            String name = "\"" + String.join(".", path) + "\"";
            if (need.leastScale + need.whole > Type.MAX_PRECISION) {
                throw new UserException("the values of " + name + " have up to " + need.whole
                        + " digits before the point and " + need.scale
                        + " after it, and the format holds 38 in all. Round it, or cast it to a double or a string.");
            } else if (need.best() < need.scale && need.chosen != need.best()) {
                changes.add("the quotients in " + name + " are cut to " + need.best()
                        + " places, since the format holds 38 digits");
            } else if (found.stream().anyMatch(each -> each.chosen != need.best())) {
                changes.add(name + " needs " + need.best() + " digits after the point");
            }
            need.chosen = need.best();
        });
        return changes.isEmpty()
                ? Optional.empty()
                : Optional.of(new Guessing.Revision(all, String.join(", and ", changes), false));
    }

    /** Takes over what an earlier round learned, for the fields that this schema still has. */
    public Digits with(Optional<Serializable> learned) {
        learned.ifPresent(
                earlier -> needs.replaceAll((path, need) -> ((Digits) earlier).needs.getOrDefault(path, need)));
        return this;
    }
}

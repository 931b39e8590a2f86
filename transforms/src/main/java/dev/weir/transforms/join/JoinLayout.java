package dev.weir.transforms.join;

import dev.weir.api.UserException;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.Origins;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Casts;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The positions of the two sides' fields in a joined record. The left fields come first, and keep their slots.
 *
 * @param rightTargets the output slot of each right field, or {@link #LEFT_OUT}. A slot among the left fields means a key that both
 *     sides share
 * @param sharedTypes the type of each shared key whose values must be converted, by slot
 */
record JoinLayout(
        Schema left, Schema right, Schema schema, int[] rightTargets, Map<Integer, Type> sharedTypes, ZoneId zone)
        implements Serializable {
    static final int LEFT_OUT = -1;

    /**
     * Lays out the fields, and adds the right fields to the flow.
     *
     * @param shared maps the slot of each right key to the slot of its left key, if the two have the same name
     */
    static JoinLayout of(
            Join.Kind kind, Map<Integer, Integer> shared, String prefix, StageContext context, FieldFlow flow) {
        Schema left = context.inputs().get(0);
        Schema right = context.inputs().get(1);
        if (!kind.pairs()) {
            return leftAlone(left, right);
        }
        List<Field> fields = new ArrayList<>(left.fields());
        int[] targets = new int[right.size()];
        Map<Integer, Type> sharedTypes = new HashMap<>();
        for (int slot = 0; slot < right.size(); slot++) {
            Field field = right.field(slot);
            targets[slot] = shared.getOrDefault(slot, fields.size());
            if (!shared.containsKey(slot)) {
                fields.add(field.named(freeName(field.name(), left, right, prefix)));
            } else if (kind.keepsUnmatched(1)) {
                Field key = fields.get(targets[slot]);
                Type type = key.type().common(field.type()).orElse(Type.ANY);
                fields.set(targets[slot], key.unitedWith(field, type));
                if (!key.type().equals(field.type()) && !type.isExact()) {
                    sharedTypes.put(targets[slot], type);
                }
            }
            flow.feeds(fields.get(targets[slot]).name(), 1, List.of(field.name()));
        }
        Schema.Extent extent = Collections.max(List.of(left.extent(), right.extent()));
        return new JoinLayout(left, right, new Schema(fields, extent), targets, sharedTypes, context.zone());
    }

    /** The layout of a semi or an anti join. */
    static JoinLayout leftAlone(Schema left, Schema right) {
        return new JoinLayout(left, right, left, new int[0], Map.of(), ZoneOffset.UTC);
    }

    /** A layout in which no field is shared. It adds the right's fields to the flow. */
    static JoinLayout sideBySide(Schema left, Schema right, Schema schema, FieldFlow flow) {
        int[] targets = IntStream.range(left.size(), schema.size()).toArray();
        for (int slot = 0; slot < targets.length; slot++) {
            flow.feeds(
                    schema.field(targets[slot]).name(),
                    1,
                    List.of(right.field(slot).name()));
        }
        return new JoinLayout(left, right, schema, targets, Map.of(), ZoneOffset.UTC);
    }

    private static String freeName(String name, Schema left, Schema right, String prefix) {
        if (left.indexOf(name) < 0) {
            return name;
        }
        String prefixed = prefix + name;
        if (left.indexOf(prefixed) >= 0 || right.indexOf(prefixed) >= 0) {
            throw new UserException("cannot name the right's field \"" + name + "\": \"" + prefixed
                    + "\" is taken too. Rename one before the join.");
        }
        return prefixed;
    }

    Schema input(int input) {
        return input == 0 ? left : right;
    }

    /** Returns the slots of one input that must be shuffled or broadcast to produce the {@code needed} slots of the output. */
    BitSet carried(int input, BitSet needed, Join.Kind kind) {
        if (input == 0) {
            return needed.get(0, left.size());
        }
        BitSet carried = new BitSet();
        for (int slot = 0; slot < rightTargets.length; slot++) {
            carried.set(
                    slot,
                    rightTargets[slot] != LEFT_OUT
                            && needed.get(rightTargets[slot])
                            && (rightTargets[slot] >= left.size() || kind.keepsUnmatched(1)));
        }
        return carried;
    }

    /**
     * Joins each left row to a right row. Like {@link #addLeft} and {@link #rightAlone}, it ignores the batches' selections and uses every
     * row.
     *
     * @param partners for each left row, the matching right row, or -1 if it has none
     */
    Batch addRight(Batch lefts, Batch rights, int[] partners) {
        boolean hasGaps = hasGaps(partners);
        @Nullable Vector[] columns = lefts.columns(schema.size());
        for (int slot = 0; slot < rightTargets.length; slot++) {
            if (rightTargets[slot] >= left.size()) {
                columns[rightTargets[slot]] = take(rights, slot, partners, hasGaps);
            }
        }
        return joined(columns, lefts.size(), lefts.origins());
    }

    /**
     * Joins each right row to a left row. A joined record takes the left row's metadata.
     *
     * @param partners for each right row, the matching left row, or -1 if it has none
     */
    Batch addLeft(Batch rights, Batch lefts, int[] partners) {
        boolean hasGaps = hasGaps(partners);
        @Nullable Vector[] columns = new Vector[schema.size()];
        for (int slot = 0; slot < left.size(); slot++) {
            columns[slot] = take(lefts, slot, partners, hasGaps);
        }
        for (int slot = 0; slot < rightTargets.length; slot++) {
            int target = rightTargets[slot];
            if (target >= left.size()) {
                columns[target] = rights.undecoded(slot);
            } else if (hasGaps) {
                columns[target] = sharedKey(lefts.column(target), rights.column(slot), partners);
            }
        }
        return joined(columns, rights.size(), withLeftMetadata(rights.origins(), lefts.origins(), partners));
    }

    /** Returns the output records for right rows that have no match. The fields that only the left side has are not set. */
    Batch rightAlone(Batch rights) {
        @Nullable Vector[] columns = new Vector[schema.size()];
        for (int slot = 0; slot < rightTargets.length; slot++) {
            columns[rightTargets[slot]] = rights.undecoded(slot);
        }
        return joined(columns, rights.size(), rights.origins());
    }

    /**
     * Takes the given rows of a column. If no row is missing, a text column becomes a dictionary, so that later stages process each text
     * once however many rows it is joined to.
     */
    private static Vector take(Batch batch, int slot, int[] rows, boolean hasGaps) {
        Vector column = batch.column(slot);
        return column instanceof TextVector && !hasGaps
                ? new DictionaryVector(column, batch.size(), rows)
                : column.take(rows, rows.length);
    }

    private static boolean hasGaps(int[] partners) {
        int signs = 0;
        for (int partner : partners) {
            signs |= partner;
        }
        return signs < 0;
    }

    /** Builds the column of a key that both sides share. It has the left value, or the right value if the row has no match. */
    private static Vector sharedKey(Vector leftKey, Vector rightKey, int[] partners) {
        VectorBuilder key = new VectorBuilder(partners.length);
        for (int row = 0; row < partners.length; row++) {
            key.copy(row, partners[row] < 0 ? rightKey : leftKey, partners[row] < 0 ? row : partners[row]);
        }
        return key.build();
    }

    private static Origins withLeftMetadata(Origins rights, Origins lefts, int[] partners) {
        if (rights.each() == null && lefts.each() == null && rights.usual().equals(lefts.usual())) {
            return rights;
        }
        EventMetadata[] each = new EventMetadata[partners.length];
        Arrays.setAll(each, row -> partners[row] < 0 ? rights.metadata(row) : lefts.metadata(partners[row]));
        return new Origins(rights.file(), rights.firstOffset(), rights.offsets(), rights.usual(), each);
    }

    private Batch joined(@Nullable Vector[] columns, int size, Origins origins) {
        sharedTypes.forEach((slot, type) -> {
            Vector key = columns[slot];
            if (key != null) {
                VectorBuilder converted = new VectorBuilder(size);
                for (int row = 0; row < size; row++) {
                    converted.set(row, Casts.ROUNDING.cast(key.value(row), type, zone));
                }
                columns[slot] = converted.build();
            }
        });
        return new Batch(schema.shape(), size, columns, origins);
    }
}

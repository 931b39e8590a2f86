package dev.weir.transforms.group;

import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.Bytes;
import dev.weir.api.keyed.Records;
import dev.weir.api.value.RawJson;
import dev.weir.transforms.table.Fold;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.codec.ValueCodec;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finishes groups from what {@link GroupSender}s sent through a sorted shuffle, one value at a time. */
final class SortedMerge {
    private final Measures collected;
    private final Groups groups;
    private final Measure[] measures;
    private final ByteWriter groupKey = new ByteWriter();
    private final ByteWriter key = new ByteWriter();
    private final int[] valuesFrom;
    private boolean more;

    /** Takes each group's final results. */
    interface Groups {
        void accept(@Nullable Object[] results) throws IOException;
    }

    SortedMerge(Measures collected, Groups groups) {
        this.collected = collected;
        this.groups = groups;
        this.measures = collected.list().toArray(Measure[]::new);
        this.valuesFrom =
                IntStream.range(0, measures.length).map(collected::valuesFrom).toArray();
    }

    void run(Records records) throws IOException {
        List<Fold> folds = collected.folds();
        boolean any = false;
        while (records.nextBucket()) {
            for (more = records.next(); more; any = true) {
                finish(mergeEqualKeys(folds, groupKey, records), records);
            }
        }
        if (!any && collected.keys() == 0) {
            groups.accept(collected.ofNothing());
        }
    }

    private void finish(@Nullable Object[] results, Records records) throws IOException {
        for (int i = 0; i < measures.length; i++) {
            if (measures[i].isOrdered() && valuesFrom[i] == i) {
                OrderedValues values = new OrderedValues(measures[i], (Long) requireNonNull(results[i]));
                int length = groupKey.size();
                KeyCodec.write((long) i, false, groupKey);
                long distinct = 0;
                for (; more && startsWith(records.key(), groupKey); distinct++) {
                    if (measures[i].kind() == Measure.Kind.COUNT_DISTINCT) {
                        mergeEqualKeys(List.of(), key, records);
                        values.add(null, 1);
                    } else {
                        @Nullable Object[] run = mergeEqualKeys(GroupSender.RUN, key, records);
                        values.add(run[0], (Long) requireNonNull(run[1]));
                    }
                }
                groupKey.truncate(length);
                for (int served = 0; served < measures.length; served++) {
                    if (valuesFrom[served] == i) {
                        results[served] = served == i ? values.result() : (Object) distinct;
                    }
                }
            }
        }
        groups.accept(results);
    }

    /** Merges the current record with the following records that have the same key, and leaves that key in {@code merged}. */
    private @Nullable Object[] mergeEqualKeys(List<Fold> folds, ByteWriter merged, Records records) throws IOException {
        @Nullable Object[] results = new Object[folds.size()];
        merged.clear();
        merged.write(
                records.key().array(), records.key().position(), records.key().remaining());
        do {
            for (int i = 0; i < results.length; i++) {
                results[i] = folds.get(i).merge(results[i], RawJson.resolve(ValueCodec.read(records.value())));
            }
            more = records.next();
        } while (more && records.key().remaining() == merged.size() && startsWith(records.key(), merged));
        return results;
    }

    private static boolean startsWith(ByteReader key, ByteWriter prefix) {
        return key.remaining() >= prefix.size()
                && Bytes.shared(key.array(), key.position(), prefix.array(), 0, prefix.size()) == prefix.size();
    }
}

package dev.weir.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JavaValues;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a mark remembers about the rows that have been read.
 *
 * @param below summaries of the older rows, in ascending order
 * @param newest the fingerprints of all the newer rows, up to the mark. The next run reads these rows again, to find late ones among them
 */
record Overlap(RowIdentity identity, List<CountedRange> below, List<RowIdentity.Fingerprint> newest)
        implements Serializable {
    /** The most rows that a run sets out to remember. */
    static final int MOST_ROWS = 40_000;

    /** The most fingerprints that fit in a mark's file. The margin over {@link #MOST_ROWS} is for rows that arrive while tasks start. */
    static final int CAPACITY = 42_000;

    /** The value above which rows are read again, or null if all are. */
    @Nullable
    Object floor() {
        return below.isEmpty() ? null : below.get(below.size() - 1).upTo();
    }

    /** Returns this overlap with fingerprints of the incremental column alone if that has since become the whole key, or else unchanged. */
    Overlap adaptedTo(RowIdentity current) {
        return current.isValueAlone()
                        && !identity.isValueAlone()
                        && current.kinds().get(0).equals(identity.kinds().get(0))
                ? new Overlap(
                        current,
                        below,
                        newest.stream()
                                .map(RowIdentity.Fingerprint::ofValueAlone)
                                .toList())
                : this;
    }

    Map<String, @Nullable Object> toJson() {
        ByteBuffer bytes = ByteBuffer.allocate(newest.size() * RowIdentity.Fingerprint.BYTES);
        newest.forEach(row -> bytes.putLong(row.value()).putLong(row.others()));
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("columns", JavaValues.fromJava(identity.columns()));
        json.put("kinds", JavaValues.fromJava(identity.kinds()));
        json.put("isKey", identity.isKey());
        json.put("below", below.stream().map(Overlap::toJson).toList());
        json.put("newest", bytes.array());
        return json;
    }

    private static Map<String, @Nullable Object> toJson(CountedRange range) {
        Map<String, @Nullable Object> json = Mark.typed(range.upTo());
        json.put("rows", range.rows());
        json.put("greatestKey", range.greatestKey());
        json.put("checksum", range.checksum());
        return json;
    }

    /** @throws BadRecordException if the JSON is not in the form that {@link #toJson} writes */
    static Overlap fromJson(Map<?, ?> json) {
        List<CountedRange> below = new ArrayList<>();
        for (Object each : member(json.get("below"), List.class)) {
            Map<?, ?> range = member(each, Map.class);
            below.add(new CountedRange(
                    member(Mark.valueOf(range), Object.class),
                    member(range.get("rows"), Long.class),
                    CountedRange.greater(null, range.get("greatestKey")),
                    range.get("checksum") instanceof Long sum ? sum : null));
        }
        ByteBuffer bytes =
                ByteBuffer.wrap(member(Casts.EXACT.cast(json.get("newest"), Type.BYTES, ZoneOffset.UTC), byte[].class));
        List<RowIdentity.Fingerprint> newest = new ArrayList<>();
        while (bytes.remaining() >= RowIdentity.Fingerprint.BYTES) {
            newest.add(new RowIdentity.Fingerprint(bytes.getLong(), bytes.getLong()));
        }
        RowIdentity identity = new RowIdentity(
                texts(json.get("columns")), texts(json.get("kinds")), member(json.get("isKey"), Boolean.class));
        if (bytes.hasRemaining()
                || identity.columns().isEmpty()
                || identity.columns().size() != identity.kinds().size()) {
            throw damaged();
        }
        return new Overlap(identity, below, newest);
    }

    private static List<String> texts(@Nullable Object json) {
        List<?> elements = member(json, List.class);
        return elements.stream().map(String::valueOf).toList();
    }

    static <T> T member(@Nullable Object json, Class<T> type) {
        if (!type.isInstance(json)) {
            throw damaged();
        }
        return type.cast(requireNonNull(json));
    }

    private static BadRecordException damaged() {
        return new BadRecordException("type", "its second line is damaged");
    }
}

package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.api.io.Source;
import java.util.List;

/** The offsets of one partition that a task reads, from {@code start} (inclusive) to {@code end} (exclusive). */
record Range(int partition, long start, long end) implements Source.Split {
    /** The assumed size of a message, since the real size is unknown until it is read. */
    static final int MESSAGE_BYTES = 200;

    /** Returns each partition's range between two sets of offsets, leaving out the empty ranges. */
    static List<Range> between(Offsets from, Offsets to) {
        return from.next().entrySet().stream()
                .map(each -> new Range(
                        each.getKey(), each.getValue(), requireNonNull(to.next().get(each.getKey()))))
                .filter(range -> range.start() < range.end())
                .toList();
    }

    @Override
    public long bytes() {
        return (end - start) * MESSAGE_BYTES;
    }
}

package dev.weir.connectors.kafka;

import dev.weir.api.io.Streaming;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** A {@link KafkaSource} that goes on from where its last published batch ended. */
final class KafkaStream extends KafkaSource implements Streaming {
    private static final long serialVersionUID = 1;

    private final transient Batch batch;

    /**
     * The offsets that one batch of the stream reads.
     *
     * @param before the text of the mark before this batch
     * @param past the ranges that earlier batches have read and that the topic still retains
     */
    record Batch(String folder, String before, Offsets start, Offsets end, List<Range> past) {}

    KafkaStream(Topic topic, Batch batch) {
        super(topic, Range.between(batch.start(), batch.end()));
        this.batch = batch;
    }

    /** Adds the ranges already read to the sample, so that a preview shows something even when the stream has no new messages. */
    @Override
    public List<Split> splitsToSample(Configuration configuration) {
        return Stream.<Split>concat(splits(Long.MAX_VALUE, configuration).stream(), batch.past().stream())
                .toList();
    }

    @Override
    public String stateFolder() {
        return batch.folder();
    }

    @Override
    public String markBefore() {
        return batch.before();
    }

    @Override
    public String markAfter() {
        return batch.end().format();
    }
}

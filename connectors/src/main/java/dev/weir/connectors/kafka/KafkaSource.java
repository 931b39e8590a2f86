package dev.weir.connectors.kafka;

import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.connectors.parse.MessageFormat;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Reads ranges of a topic that were fixed when it was planned. */
class KafkaSource implements Source {
    private static final long serialVersionUID = 1;

    private final Topic topic;
    private final transient List<Range> ranges;

    /**
     * Everything that a task needs to read the topic.
     *
     * @param schema the format's fields, followed by the envelope field if there is one
     */
    record Topic(Brokers brokers, String name, MessageFormat format, Schema schema) implements Serializable {}

    KafkaSource(Topic topic, List<Range> ranges) {
        this.topic = topic;
        this.ranges = ranges;
    }

    @Override
    public long bytes() {
        return ranges.stream().mapToLong(Range::bytes).sum();
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) {
        return List.copyOf(ranges);
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException {
        return new PartitionReader(topic, (Range) split, task.metadata());
    }

    @Override
    public String describe(String file, long offset, Configuration configuration) {
        return file + " at offset " + offset;
    }
}

package dev.weir.connectors.kafka;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.io.SplitReader;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.parse.MessageFormat;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Reads one {@link Range}. Offsets left empty by compaction or transactions are skipped, but offsets that Kafka has deleted are an error.
 */
final class PartitionReader implements SplitReader {
    static final Type ENVELOPE =
            Type.parse("record<key: bytes, partition: int, offset: long, time: timestamptz, headers: map<bytes>>");
    private static final Duration POLL = Duration.ofMillis(200);

    /**
     * How many polls in a row may bring nothing, which takes a minute. Polls are counted, and not the time since the last message,
     * because the stages may work on one poll's messages for longer than that.
     */
    private static final long MAX_EMPTY_POLLS = Duration.ofMinutes(1).dividedBy(POLL);

    private final KafkaSource.Topic topic;
    private final Range range;
    private final EventMetadata usual;
    private final TopicPartition partition;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final MessageFormat.Decoder decoder;
    private long position;
    private int emptyPolls;
    private long offset;

    /** The position, within the current message, of the record being emitted. */
    private int index;

    PartitionReader(KafkaSource.Topic topic, Range range, EventMetadata usual) throws IOException {
        this.topic = topic;
        this.range = range;
        this.usual = usual;
        this.partition = new TopicPartition(topic.name(), range.partition());
        this.decoder = topic.format().open();
        this.position = range.start();
        this.consumer = topic.brokers().call(topic.brokers()::consumer);
        consumer.assign(List.of(partition));
        consumer.seek(partition, position);
    }

    /** Returns the undecoded values of the messages in a small range, leaving out tombstones. */
    static List<byte[]> values(KafkaSource.Topic topic, Range range) throws IOException {
        List<byte[]> values = new ArrayList<>();
        try (PartitionReader reader = new PartitionReader(topic, range, EventMetadata.at(Instant.EPOCH))) {
            while (reader.position < range.end()) {
                topic.brokers().call(reader::poll).stream()
                        .map(ConsumerRecord::value)
                        .filter(Objects::nonNull)
                        .forEach(values::add);
            }
        }
        return values;
    }

    @Override
    public boolean read(Output output) throws IOException {
        for (ConsumerRecord<byte[], byte[]> message : topic.brokers().call(this::poll)) {
            if (message.offset() < range.end() && output.wantsRecords()) {
                decode(message, output);
            }
        }
        return position < range.end() && output.wantsRecords();
    }

    private List<ConsumerRecord<byte[], byte[]>> poll() throws IOException {
        List<ConsumerRecord<byte[], byte[]>> messages;
        try {
            messages = consumer.poll(POLL).records(partition);
        } catch (OffsetOutOfRangeException e) {
            offset = position;
            throw new UserException("Kafka no longer has that offset.", e);
        }
        long next = consumer.position(partition);
        if (next > position) {
            position = next;
            emptyPolls = 0;
        } else if (++emptyPolls > MAX_EMPTY_POLLS) {
            throw new IOException("Kafka has sent nothing of " + file() + " for a minute");
        }
        return messages;
    }

    private void decode(ConsumerRecord<byte[], byte[]> message, Output output) throws IOException {
        offset = message.offset();
        index = 0;
        boolean enveloped = topic.schema().size() > topic.format().schema().size();
        MessageFormat.Records records = new MessageFormat.Records() {
            @Override
            public void add(@Nullable Object[] values, String eventType) throws IOException {
                @Nullable
                Object[] slots =
                        enveloped ? Arrays.copyOf(values, topic.schema().size()) : values;
                if (enveloped) {
                    slots[slots.length - 1] = envelope(message);
                }
                output.emit(new Event(
                        topic.schema().shape(),
                        slots,
                        eventType.equals(usual.eventType())
                                ? usual
                                : new EventMetadata(eventType, usual.timeReceived(), usual.attributes())));
                index++;
            }

            @Override
            public void reject(BadRecordException reason, Text raw) throws IOException {
                output.reject(reason, raw);
                index++;
            }
        };
        byte[] value = message.value();
        if (value == null && enveloped) {
            records.add(new Object[0], usual.eventType());
        } else if (value == null) {
            records.reject(
                    new BadRecordException(
                            "tombstone", "the message has no value. With an `envelope`, it is a record with only that"),
                    Text.EMPTY);
        } else if (value.length > Limits.RECORD_BYTES) {
            records.reject(
                    new BadRecordException(
                            "size", "the message is longer than the limit of " + (Limits.RECORD_BYTES >> 20) + " MB"),
                    Text.EMPTY);
        } else {
            try {
                decoder.decode(value, records);
            } catch (BadRecordException e) {
                records.reject(e, MessageFormat.raw(value));
            }
        }
    }

    private static Map<String, @Nullable Object> envelope(ConsumerRecord<byte[], byte[]> message) {
        Map<String, @Nullable Object> envelope = new LinkedHashMap<>();
        envelope.put("key", message.key());
        envelope.put("partition", (long) message.partition());
        envelope.put("offset", message.offset());
        envelope.put("time", message.timestamp() < 0 ? null : Instant.ofEpochMilli(message.timestamp()));
        envelope.put("headers", headers(message.headers()));
        return envelope;
    }

    /**
     * A header may be repeated. Its last value has its name, as with Kafka's {@code lastHeader}, and the earlier ones are
     * {@code NAME#1}, {@code NAME#2} and so on.
     */
    private static Map<String, @Nullable Object> headers(Headers all) {
        Header[] given = all.toArray();
        Map<String, @Nullable Object> headers = new LinkedHashMap<>();
        for (Header header : given) {
            headers.put(header.key(), header.value());
        }
        if (headers.size() < given.length) {
            Map<String, Header> previous = new HashMap<>();
            Map<String, Integer> numbers = new HashMap<>();
            for (Header header : given) {
                Header earlier = previous.put(header.key(), header);
                if (earlier != null) {
                    String name;
                    // The numbered name may already belong to another header.
                    do {
                        name = header.key() + "#" + numbers.merge(header.key(), 1, Integer::sum);
                    } while (headers.containsKey(name));
                    headers.put(name, earlier.value());
                }
            }
        }
        return headers;
    }

    @Override
    public long bytesRead() {
        return (Math.min(position, range.end()) - range.start()) * Range.MESSAGE_BYTES;
    }

    @Override
    public String file() {
        return topic.name() + "/" + range.partition() + (index == 0 ? "" : "#" + (index + 1));
    }

    @Override
    public long offset() {
        return offset;
    }

    @Override
    public Serializable finding() {
        return true;
    }

    @Override
    public void close() {
        consumer.close();
    }
}

package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The first and the end offsets that a topic holds now. The end lies before the first transaction that is still open. */
record RetainedOffsets(Offsets first, Offsets end) {
    static RetainedOffsets of(String topic, Brokers brokers) throws IOException {
        return brokers.call(() -> {
            try (Admin admin = brokers.admin()) {
                TopicDescription found = describe(topic, admin)
                        .orElseThrow(() -> UserException.lacking("finds no topic \"" + topic + "\"."));
                return new RetainedOffsets(
                        list(found, OffsetSpec.earliest(), admin), list(found, OffsetSpec.latest(), admin));
            }
        });
    }

    static Optional<TopicDescription> describe(String topic, Admin admin)
            throws ExecutionException, InterruptedException {
        try {
            return Optional.ofNullable(
                    admin.describeTopics(List.of(topic), new DescribeTopicsOptions().includeAuthorizedOperations(true))
                            .allTopicNames()
                            .get()
                            .get(topic));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static Offsets list(TopicDescription topic, OffsetSpec which, Admin admin)
            throws ExecutionException, InterruptedException {
        SortedMap<Integer, Long> offsets = new TreeMap<>();
        admin.listOffsets(
                        topic.partitions().stream()
                                .collect(Collectors.toMap(
                                        each -> new TopicPartition(topic.name(), each.partition()), each -> which)),
                        new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                .all()
                .get()
                .forEach((partition, found) -> offsets.put(partition.partition(), found.offset()));
        return new Offsets(topic.name(), topic.topicId().toString(), offsets);
    }

    /**
     * Returns the offsets at which a stream resumes. A partition that the mark does not have starts at 0.
     *
     * @param file where the mark is, for messages
     * @throws UserException if resuming would skip or repeat messages
     */
    Offsets resume(Offsets mark, String file) {
        if (!mark.topic().equals(end.topic()) || !mark.id().equals(end.id())) {
            throw new UserException("has the offsets of "
                    + (mark.topic().equals(end.topic())
                            ? "an earlier topic of that name"
                            : "the topic \"" + mark.topic() + "\"")
                    + " in " + file + ". Give it a `state` of its own, or remove that one to start afresh.");
        }
        SortedMap<Integer, Long> next = new TreeMap<>(mark.next());
        end.next().forEach((partition, last) -> {
            long wanted = next.computeIfAbsent(partition, added -> 0L);
            long oldest = requireNonNull(first.next().get(partition));
            if (wanted < oldest) {
                throw new UserException("would skip offsets " + wanted + " to " + (oldest - 1) + " of partition "
                        + partition + ", which Kafka has already deleted. To go on without them, put the line \""
                        + partition + " " + oldest + "\" in " + file + ".");
            } else if (wanted > last) {
                throw UserException.lacking(
                        "has read partition " + partition + " up to offset " + wanted + ", and it now ends at " + last
                                + ", so Kafka has lost messages. To go on, lower that offset in " + file + ".");
            }
        });
        return new Offsets(end.topic(), end.id(), next);
    }

    /**
     * Returns the end offsets of a batch of about {@code most} messages. Each partition's share is in proportion to its backlog, so none
     * starves.
     */
    Offsets batchFrom(Offsets start, long most) {
        SortedMap<Integer, Long> next = new TreeMap<>(start.next());
        double backlog = end.next().entrySet().stream()
                .mapToLong(each -> each.getValue() - requireNonNull(next.get(each.getKey())))
                .sum();
        end.next()
                .forEach((partition, last) -> next.merge(
                        partition,
                        last,
                        (from, to) -> backlog <= most
                                ? to
                                : Math.min(to, from + (long) Math.ceil((to - from) * (most / backlog)))));
        return new Offsets(end.topic(), end.id(), next);
    }
}

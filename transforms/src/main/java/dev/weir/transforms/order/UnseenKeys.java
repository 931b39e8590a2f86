package dev.weir.transforms.order;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Emitter;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.keyed.Stateful;
import dev.weir.api.plugin.TaskContext;
import dev.weir.transforms.table.StreamState;
import dev.weir.values.hints.Narrowable;
import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The operator of the {@code dedup} stage: a {@link FirstOfEach} that can also run on a stream. If each key is emitted only once, the
 * stream's state holds only the keys and no records.
 */
record UnseenKeys(FirstOfEach batch, BitSet alwaysRead, StreamState carry, Output output)
        implements Narrowable, Stateful, TextOrderCheck {
    @Override
    public Exchange exchange() {
        return batch.exchange();
    }

    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        return batch.sender(task, input, shuffle);
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        batch.receive(task, records, emitter);
    }

    @Override
    public KeyedOperator narrowed(BitSet present) {
        return new UnseenKeys(
                new FirstOfEach(batch.keys(), batch.order().carrying(present), false, false),
                alwaysRead,
                carry,
                output);
    }

    @Override
    public Optional<Revision> verify(List<Serializable> findings) {
        return TieGuess.revision(findings).or(() -> TextOrderCheck.super.verify(findings));
    }

    @Override
    public Optional<Stateful> onStream() {
        return Optional.of(this);
    }

    @Override
    public String layout() {
        return batch.keys().stream()
                        .map(key -> key.path() + ": " + key.type())
                        .collect(Collectors.joining(", ", "dedup by ", ""))
                + (output == Output.NEW
                        ? ""
                        : batch.order().ordering().terms().stream()
                                .map(term -> term.field().path() + (term.descending() ? " desc" : ""))
                                .collect(Collectors.joining(
                                        ", ",
                                        ", keeping " + batch.order().ordering().schema() + " in the order ",
                                        "")));
    }

    @Override
    public Sender sender(TaskContext task, Shuffle shuffle) {
        return batch.sender(task, 0, carry.forBatch(task, shuffle));
    }

    @Override
    public void restore(byte[] entry, TaskContext task, Shuffle shuffle) throws IOException {
        carry.restore(entry, task, shuffle);
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter, Keeper keeper) throws IOException {
        RankedRecords.Output firsts = new RankedRecords(batch.order(), true, task).output(emitter);
        carry.receive(task, records, keeper, (least, isNew, isOld) -> {
            if (output == Output.NEW ? !isOld : isNew) {
                firsts.add((byte[]) requireNonNull(least[0]));
            }
            return output == Output.NEW ? new Object[least.length] : least;
        });
        firsts.flush();
    }
}

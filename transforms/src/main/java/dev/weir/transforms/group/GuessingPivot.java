package dev.weir.transforms.group;

import dev.weir.api.Emitter;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.keyed.Stateful;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.value.Text;
import dev.weir.transforms.order.TextOrderCheck;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A pivot whose column values are guessed during planning. Each task reports the values that it saw, and the run is planned again if
 * together they differ from the guess.
 */
record GuessingPivot(PivotGroups groups) implements KeyedOperator, TextOrderCheck {
    static final int MAX_VALUES = 1000;

    static final String TOO_MANY = "has more than " + MAX_VALUES
            + " different values in its column, and would make a field of each. List those that you want in `values`.";

    /** The column values that one task saw. {@code values} stays null if the task stopped before the end of its input. */
    private static final class Finding implements Serializable {
        private static final long serialVersionUID = 1;

        private @Nullable PivotValues values;
    }

    @Override
    public Exchange exchange() {
        return groups.exchange();
    }

    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        Set<@Nullable Object> met = PivotValues.emptySet();
        Finding finding = new Finding();
        task.report(finding);
        return new PivotSender(groups, task, shuffle) {
            @Override
            boolean meet(@Nullable Object value) {
                met.add(value instanceof Text text ? text.compact() : value);
                // One value past the limit is enough to refuse the input.
                return met.size() <= MAX_VALUES;
            }

            @Override
            void finished(long unlistedRecords) {
                finding.values =
                        PivotValues.of(groups.values().type(), groups.values().zone(), met);
            }
        };
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        groups.receive(task, records, emitter);
    }

    @Override
    public Optional<Stateful> onStream() {
        throw new UserException("needs its `values` on a stream, so that every batch has the same fields.");
    }

    @Override
    public boolean isSampled() {
        return true;
    }

    @Override
    public Optional<Revision> verify(List<Serializable> findings) {
        Set<@Nullable Object> met = PivotValues.emptySet();
        for (Serializable finding : findings) {
            if (finding instanceof Finding own) {
                if (own.values == null) {
                    // A task stopped early, so the run is about to fail or to be planned again for another stage. The
                    // values of only part
                    // of the input cannot confirm or refute the guess.
                    return Optional.empty();
                }
                met.addAll(own.values.numbered().keySet());
            }
        }
        if (met.size() > MAX_VALUES) {
            throw new UserException("it " + TOO_MANY);
        }
        PivotValues guess = groups.values();
        PivotValues found = PivotValues.of(guess.type(), guess.zone(), met);
        return found.equals(guess)
                ? TextOrderCheck.super.verify(findings)
                : Optional.of(new Revision(
                        found, "its column has " + found.size() + " different values in the whole input", false));
    }
}

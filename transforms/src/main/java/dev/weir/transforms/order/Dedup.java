package dev.weir.transforms.order;

import dev.weir.api.event.FieldRef;
import dev.weir.api.keyed.Stateful;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.expressions.bind.FieldList;
import dev.weir.transforms.table.StreamState;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** The {@code dedup} stage. */
public final class Dedup implements Plugin<Dedup.Config> {
    @Stage(
            type = "dedup",
            doc = "Keeps one record for each key: the first in an order. Ties break on the whole record.",
            example = """
            keys: [id]
            order-by: [updated desc]""")
    public record Config(
            @Property("The fields that say which records are the same. Null keys are one key.")
            List<Name> keys,

            @Property(value = "The order, as for `sort`.", mayBeEmpty = true)
            List<Name> orderBy,

            @Property(
                    value =
                            "On a stream: whether a key is passed on once, or its first record in the order so far, whenever it gets a new one.",
                    fallback = "once")
            Emit emit,

            @Property(StreamState.EXPIRE) Optional<Duration> expire) {}

    /** Which records each batch of a stream emits. */
    public enum Emit {
        ONCE,
        CHANGED
    }

    @Override
    public StagePlan plan(Config config, StageContext context) {
        List<FieldRef> keys = FieldList.bind(config.keys(), context).references();
        RowOrder order = RowOrder.of(
                Ordering.bind(config.orderBy(), context), config.orderBy().size());
        return step(keys, order, config.emit(), config.expire(), context);
    }

    /** The step that keeps the first record of each key. */
    public static StagePlan step(
            List<FieldRef> keys, RowOrder order, Emit emit, Optional<Duration> expiry, StageContext context) {
        // Without an order-by, all the records of a key tie, so the TieGuess would nearly always fail. Read every field
        // from the start.
        BitSet alwaysRead = order.named() == 0 || TieGuess.hasFailed(context) ? order.carried() : order.namedSlots();
        keys.stream().mapToInt(FieldRef::slot).filter(slot -> slot >= 0).forEach(alwaysRead::set);
        return StagePlan.of(
                new UnseenKeys(
                        new FirstOfEach(keys, order, false, true),
                        alwaysRead,
                        StreamState.of(FirstOfEach.LEAST, expiry, context),
                        emit == Emit.ONCE ? Stateful.Output.NEW : Stateful.Output.CHANGED),
                order.ordering().schema(),
                order.ordering().flow());
    }
}

package dev.weir.transforms.group;

import dev.weir.api.Emitter;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.order.TextOrderCheck;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.List;

/**
 * An aggregation in which some groups exist even with no records, as the grand total of a rollup does. A record on the second input makes
 * the sender create those groups, whose keys are listed in {@code keys}.
 */
record WithEmptyGroups(Aggregation aggregation, List<List<Node.Constant>> keys)
        implements KeyedOperator, TextOrderCheck {

    @Override
    public Exchange exchange() {
        return aggregation.exchange();
    }

    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        if (input == 0) {
            return aggregation.sender(task, input, shuffle);
        }
        return event -> {
            GroupSender groups = new GroupSender(aggregation.measures(), aggregation.keyFormat(), task, shuffle);
            for (List<Node.Constant> key : keys) {
                groups.addEmpty(key.stream()
                        .map(part -> new ConstantVector(part.value()))
                        .toArray(Vector[]::new));
            }
            groups.finish();
        };
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        aggregation.receive(task, records, emitter);
    }
}

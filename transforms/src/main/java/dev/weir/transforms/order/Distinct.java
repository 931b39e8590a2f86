package dev.weir.transforms.order;

import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import java.util.List;
import java.util.stream.IntStream;

/** The {@code distinct} stage. */
public final class Distinct implements Plugin<Distinct.Config> {
    @Stage(type = "distinct", doc = "Keeps one of each set of records whose values are all equal.", example = "")
    public record Config() {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        Schema schema = context.input();
        List<FieldRef> keys = IntStream.range(0, schema.size())
                .mapToObj(slot -> FieldRef.at(schema, slot))
                .toList();
        Ordering bySpelling = new Ordering(List.of(), schema, List.of());
        return StagePlan.of(new FirstOfEach(keys, RowOrder.of(bySpelling, 0), true, true), schema, bySpelling.flow());
    }
}

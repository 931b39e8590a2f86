package dev.weir.etl.file;

import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Property;
import dev.weir.etl.config.ConfigBinder;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import java.time.Duration;
import java.util.Optional;

/** The {@code trigger} block. The engine only reads it: whoever owns the run starts one batch after another. */
public record Trigger(Duration every, Location location) {
    /** As it is written. */
    public record Written(
            @Property("The time from the start of one batch to the start of the next.")
            Duration every) {}

    static Optional<Trigger> read(Tree.Mapping block, Parameters parameters, Problems problems) {
        return new ConfigBinder("`trigger`", parameters, problems)
                .bind(Written.class, block)
                .map(written -> new Trigger(written.every(), block.location()));
    }
}

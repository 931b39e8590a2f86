package dev.weir.etl.file;

import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Property;
import dev.weir.etl.config.ConfigBinder;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import java.time.Duration;
import java.util.Optional;

/** The {@code trigger} block. The engine only parses it. The code that started the run is responsible for starting each next batch. */
public record Trigger(Duration every, Location location) {
    /** The block's properties as they are written in the file. */
    public record Written(
            @Property("The time from the start of one batch to the start of the next.")
            Duration every) {}

    static Optional<Trigger> read(Tree.Mapping block, Parameters parameters, Problems problems) {
        return new ConfigBinder("`trigger`", parameters, problems)
                .bind(Written.class, block)
                .map(written -> new Trigger(written.every(), block.location()));
    }
}

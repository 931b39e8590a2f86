package dev.weir.connectors.deferred;

import dev.weir.api.event.Event;
import dev.weir.api.io.EventWriter;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import java.util.function.Consumer;

/** The {@code write-log} stage. */
public final class WriteLog implements Plugin<WriteLog.Config> {
    private static final int SHOWN = 20;

    @Stage(
            type = "write-log",
            doc =
                    "Writes each record as JSON to its task's log: locally the run's, and on YARN the container's. A run that succeeds also shows the first 20.",
            example = "from: typed.errors")
    public record Config() {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        return StagePlan.sink(new Logging(context.input()), context.input());
    }

    private record Logging(Schema fields) implements DeferredSink {
        @Override
        public Check checker(Staging staging, TaskContext task) {
            return (event, stored) -> {
                task.log(event.toString());
                return stored <= SHOWN;
            };
        }

        @Override
        public EventWriter deliver(Staging staging, Consumer<String> notes) {
            return new EventWriter() {
                private int count;

                @Override
                public void write(Event event) {
                    if (count++ <= SHOWN) {
                        notes.accept(
                                count > SHOWN
                                        ? "The log has more."
                                        : org.apache.commons.lang3.StringUtils.abbreviate(event.toString(), 2000));
                    }
                }

                @Override
                public void finish() {}
            };
        }
    }
}

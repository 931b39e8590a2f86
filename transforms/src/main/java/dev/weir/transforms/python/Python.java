package dev.weir.transforms.python;

import dev.weir.api.Transformation;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.ShippedFile;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.plugin.Transform;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code python} stage. */
public final class Python implements Plugin<Python.Config> {
    @Stage(
            type = "python",
            doc =
                    "Calls a Python function with each record as a dict. It returns a dict, a list of them, or None to drop the record. An exception rejects the record.",
            example = """
            script: score.py
            function: score
            fields: {risk: double}""")
    public record Config(
            @Property(value = "A file of Python, on the local disk.", reach = Property.Reach.LOCAL_FILE)
            Optional<String> script,

            @Property(
                    value =
                            "A PEX file, on the local disk: the libraries that the script needs, or the module with the function.",
                    reach = Property.Reach.LOCAL_FILE)
            Optional<String> pex,

            @Property(value = "The function's name; with no script, as `module:name`.", reach = Property.Reach.ANYTHING)
            String function,

            @Property(
                    value = "The fields that it adds or gives another type. It may return only these and the input's.",
                    mayBeEmpty = true)
            Map<String, Type> fields,

            @Property(value = "How long the function may take to load, or for one record.", fallback = "1m")
            Duration timeout,

            @Property(
                    value = "The Python to run, 3.10 or later. Every node needs it.",
                    fallback = "python3",
                    reach = Property.Reach.ANYTHING)
            String interpreter) {}

    @Override
    public StagePlan plan(Config config, StageContext context) throws IOException {
        if (config.script().isPresent() == config.function().contains(":")
                || (config.script().isEmpty() && config.pex().isEmpty())) {
            throw new UserException(
                    "needs a `script` with the function's name, or else a `pex` with the function as module:name.");
        } else if (config.timeout().isZero()) {
            context.error(context.locate("timeout"), "needs a timeout above 0.");
        }
        Schema input = context.input();
        Schema schema =
                Schema.of(config.fields()).fields().stream().reduce(input, Schema::with, (first, second) -> second);
        // The function's reads are unknown, so assume that it reads every field, and that it changes only the fields
        // that are declared.
        FieldFlow flow = FieldFlow.passing(input).readsAll(0, input);
        config.fields().keySet().forEach(field -> flow.feeds(field, 0, input.names()));
        Program program = new Program(
                config.interpreter(),
                config.script().isPresent() ? ShippedFile.of(config.script().get()) : null,
                config.pex().isPresent() ? ShippedFile.of(config.pex().get()) : null,
                config.function(),
                config.timeout());
        return StagePlan.of(new Call(program, schema, context.zone()), schema, flow);
    }

    private record Call(Program program, Schema schema, ZoneId zone) implements Transform, ShippedFile.Holder {
        @Override
        public List<ShippedFile> shipped() {
            return program.files();
        }

        @Override
        public Transformation<Event, Event> open(TaskContext task, int input) {
            return new Calls(program, schema, zone, task);
        }
    }
}

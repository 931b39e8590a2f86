package dev.weir.etl.plugins;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import java.util.Map;

/** The {@code include} stage. It is never planned, since {@code Includes} has put other stages in its place by then. */
public final class Include implements Plugin<Include.Config> {
    public static final String TYPE = "include";

    @Stage(
            type = TYPE,
            inputs = Stage.Inputs.ANY,
            doc =
                    "Puts the stages of another file in its place. They call its input `input`, and the last of them gives its output.",
            example = """
      path: shared/clean-orders.yaml
      params: {currency: EUR}""")
    public record Config(
            @Property(value = "A file with `stages`, and perhaps `params`.", reach = Property.Reach.LOCAL_FILE)
            String path,

            @Property(value = "Values for that file's parameters.", mayBeEmpty = true)
            Map<String, String> params) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        throw new UserException("is an include, which can stand only among `stages`.");
    }
}

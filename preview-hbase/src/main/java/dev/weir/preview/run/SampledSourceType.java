package dev.weir.preview.run;

import dev.weir.api.UserException;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.etl.plugins.Plugins;
import dev.weir.preview.sample.Sample;
import dev.weir.preview.sample.SampleSource;
import java.util.List;
import java.util.Map;

/** The stage type that a preview puts in place of a source whose sample it already has. */
record SampledSourceType(Map<String, Sample> samples) implements Plugin<SampledSourceType.Config> {
    static final String TYPE = "(sample)";

    @Stage(
            type = TYPE,
            inputs = Stage.Inputs.NONE,
            doc = "Gives a sample that was taken before.",
            example = "of: orders")
    record Config(@Property("The source.") String of) {}

    /** Returns the given plugins together with this one. */
    Plugins beside(Plugins plugins) {
        return plugins.and(new Plugins(List.of(this)));
    }

    @Override
    public StagePlan plan(Config config, StageContext context) {
        Sample sample = samples.get(config.of());
        if (sample == null) {
            throw new UserException("has no sample to give.");
        }
        return plan(sample);
    }

    static StagePlan plan(Sample sample) {
        return StagePlan.of(new SampleSource(sample, null), sample.schema(), new FieldFlow());
    }
}

package dev.weir.etl.validate;

import dev.weir.api.schema.Field;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.text.Problems;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/**
 * What all the stages of one validation have in common.
 *
 * @param wantedAsText the columns whose types are not to be guessed. Stages add to it
 */
record ValidationScope(
        PipelineFile file,
        Problems problems,
        Configuration configuration,
        Validator.Session session,
        Plugins plugins,
        Datasets datasets,
        Set<Field.Guess> wantedAsText,
        Optional<ReplayedRejects> replay) {
    ValidationScope(
            PipelineFile file,
            Problems problems,
            Configuration configuration,
            Validator.Session session,
            Plugins plugins,
            Datasets datasets) {
        this(file, problems, configuration, session, plugins, datasets, new HashSet<>(), Optional.empty());
    }

    ValidationScope replaying(ReplayedRejects rejects) {
        return new ValidationScope(
                file, problems, configuration, session, plugins, datasets, wantedAsText, Optional.of(rejects));
    }

    /** Returns a copy whose problems are discarded. */
    ValidationScope quiet() {
        Problems unseen = new Problems(problems.text(), problems.secrets());
        return new ValidationScope(
                fileWith(file.parameters().reportingTo(unseen)), unseen, configuration, session, plugins, datasets);
    }

    /** Returns a copy to which the given confinement applies, or this object if it is already confined. */
    ValidationScope confinedTo(Confinement bounds) {
        return Confinement.of(configuration).isPresent()
                ? this
                : new ValidationScope(
                        fileWith(file.parameters().confinedTo(bounds)),
                        problems,
                        bounds.applyTo(configuration),
                        session,
                        plugins,
                        datasets,
                        wantedAsText,
                        replay);
    }

    private PipelineFile fileWith(Parameters parameters) {
        return new PipelineFile(
                file.heading(),
                parameters,
                file.settings(),
                file.stages(),
                file.handler(),
                file.after(),
                file.recipients(),
                file.trigger());
    }
}

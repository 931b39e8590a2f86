package dev.weir.etl.run;

import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Validator;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * What a run is given.
 *
 * @param validator holds the run's parameters, including its logical time
 * @param secrets collects the secrets that the run uses
 */
public record RunSetup(
        String id,
        Instant started,
        PipelineText text,
        Validator validator,
        Secrets secrets,
        RunOptions options,
        RunListener listener) {
    public Map<String, String> parameters() {
        return validator.parameters();
    }

    public RunSetup with(Instant otherStart, Map<String, String> parameters, RunOptions otherOptions) {
        return new RunSetup(
                id,
                otherStart,
                text,
                new Validator(parameters, validator.plugins(), validator.datasets(), validator.configuration()),
                secrets,
                otherOptions,
                listener);
    }

    public void note(String message) {
        listener.note(secrets.hide(message));
    }

    /** Reads the pipeline file with the given parameters. Returns empty if the file cannot be read. */
    public Optional<PipelineFile> file(Map<String, String> parameters) throws IOException {
        return with(started, parameters, options).validator().read(new Problems(text, secrets));
    }
}

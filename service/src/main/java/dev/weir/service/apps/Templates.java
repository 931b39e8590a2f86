package dev.weir.service.apps;

import dev.weir.api.UserException;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.text.Tree;
import dev.weir.etl.validate.PlainSecrets;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and checks the parameters of deployed pipelines. */
public record Templates(PipelineEnvironment environment) {

    /** Each parameter's default as it is written, or null for one that has none. */
    public static Map<String, @Nullable Object> defaults(PipelineText text) throws IOException {
        Map<String, @Nullable Object> defaults = new LinkedHashMap<>();
        if (PipelineFile.readMapping("the pipeline", new Problems(text))
                        .flatMap(top -> top.get("params"))
                        .orElse(null)
                instanceof Tree.Mapping declared) {
            declared.entries()
                    .forEach((name, entry) -> defaults.put(name, entry.value().toJson()));
        }
        return defaults;
    }

    /** Reads a pipeline without looking up any secrets. Its problems are ignored, since the missing secrets would cause some. */
    public Optional<PipelineFile> outline(PipelineText text, Map<String, String> params) throws IOException {
        return PipelineFile.read(
                params, new Confinement(List.of()).applyTo(environment.configuration()), new Problems(text));
    }

    /**
     * Checks the given parameters, and returns the ones to store. A value that only repeats a default containing <code>${...}</code> is
     * dropped, as a filled-in template has such values and references are never expanded in a given value.
     */
    public Map<String, String> checked(EntityId app, WorkingCopy copy, Map<String, String> given) throws IOException {
        Map<String, @Nullable Object> defaults = defaults(copy.text());
        Map<String, String> params = new LinkedHashMap<>(given);
        for (String name : given.keySet()) {
            if (!defaults.containsKey(name)) {
                throw new UserException(
                        "The pipeline has no parameter \"" + name + "\"." + Suggestions.hint(name, defaults.keySet()));
            } else if (defaults.get(name) instanceof String written && written.contains("${")) {
                params.remove(name, written);
            }
        }
        requireStorable(app, copy.text(), params);
        Problems problems = new Problems(copy.text());
        Problems found = new Problems(copy.text());
        PipelineFile.read(params, environment.configuration(app.namespace(), copy.trusted()), found);
        problems.addWithLacksAsWarnings(found);
        problems.requireNoErrors();
        return params;
    }

    /** @throws UserException if one of the parameters supplies a secret, such as a password */
    public void requireStorable(EntityId app, PipelineText text, Map<String, String> params) throws IOException {
        Secrets secrets = new Secrets();
        PlainSecrets.of(text, environment.plugins(app.namespace())).ifPresent(plain -> plain.hideIn(secrets, params));
        if (!secrets.isEmpty()) {
            throw new UserException(
                    "A parameter that gives a password or a webhook cannot be set here, since its value would be stored. Make its default a ${secret:NAME}, or use a connection.");
        }
    }

    public List<String> missingConnections(EntityId app, PipelineText text, Map<String, String> params)
            throws IOException {
        Optional<PipelineFile> file = outline(text, params);
        return file.isEmpty() ? List.of() : environment.connections().missing(app.namespace(), file.get());
    }
}

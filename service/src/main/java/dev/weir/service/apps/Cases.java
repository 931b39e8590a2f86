package dev.weir.service.apps;

import dev.weir.api.UserException;
import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.preview.golden.CaseOutcome;
import dev.weir.preview.golden.GoldenCase;
import dev.weir.preview.run.PreviewRequest;
import dev.weir.service.environment.PipelineEnvironment;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** An app's golden cases. Until it has a working copy, its draft keeps them. */
public record Cases(
        Apps apps, Drafts drafts, Templates templates, CaseRunner caseRunner, PipelineEnvironment environment) {
    private static final int MAX_BYTES = 4 << 20;

    /** @throws UserException unless the files belong to golden cases and are small enough to store */
    public static Map<String, String> checked(Map<String, String> files) {
        GoldenCase.requireParts(RestrictedCases.unmarked(files));
        if (new Document().with("files", files).toBytes().length > MAX_BYTES) {
            throw new UserException(
                    "An app's golden cases hold at most " + (MAX_BYTES >> 20) + " MB. Record them with a lower limit.");
        }
        return files;
    }

    static String caseOf(String file) {
        return file.substring(0, file.indexOf('/'));
    }

    private Map<String, String> files(EntityId app) throws IOException {
        Optional<WorkingCopy> copy = apps.find(app);
        return copy.isPresent() ? apps.cases(app, copy.get()) : drafts.get(app).cases();
    }

    public List<String> names(EntityId app) throws IOException {
        return files(app).keySet().stream()
                .map(Cases::caseOf)
                .distinct()
                .sorted()
                .toList();
    }

    /** Previews a pipeline and stores the result as a golden case, replacing any case of the same name. */
    public void record(EntityId app, String name, PreviewRequest request, boolean trusted) throws IOException {
        // This lookup comes before the preview, so that a name which is neither an app nor a draft is refused at once.
        files(app);
        templates.requireStorable(app, request.text(), request.parameters());
        Map<String, String> files = caseRunner.record(app.namespace(), name, request, trusted);
        replace(
                app,
                name,
                trusted
                        ? RestrictedCases.mark(
                                files, environment, app.namespace(), request.text(), request.parameters())
                        : files);
    }

    public void delete(EntityId app, String name) throws IOException {
        if (!names(app).contains(name)) {
            throw new NoSuchEntityException(app + " has no case \"" + name + "\".");
        }
        replace(app, name, Map.of());
    }

    /** Runs the app's golden cases against a pipeline, and returns their outcomes by case name. */
    public Map<String, CaseOutcome> run(EntityId app, PipelineText pipeline, boolean trusted) throws IOException {
        return caseRunner.run(app.namespace(), pipeline, files(app), trusted);
    }

    private void replace(EntityId app, String name, Map<String, String> files) throws IOException {
        UnaryOperator<Map<String, String>> change = present -> {
            Map<String, String> next = new TreeMap<>(present);
            next.keySet().removeIf(file -> caseOf(file).equals(name));
            next.putAll(files);
            return checked(next);
        };
        Optional<WorkingCopy> copy = apps.find(app);
        if (copy.isPresent()) {
            apps.changeCases(app, copy.get(), change);
        } else {
            drafts.changeCases(app, change);
        }
    }
}

package dev.weir.service.apps;

import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.Problems;
import dev.weir.etl.validate.PlainSecrets;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.access.Caller;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.store.Rows;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Stores a draft for each app's name. No run, schedule or catalog entry sees one until it is deployed. */
public record Drafts(Rows rows, PipelineEnvironment environment) {
    private static final String DRAFT = "draft";

    private static List<String> key(EntityId app) {
        return List.of(DRAFT, app.namespace(), app.name());
    }

    private static NoSuchEntityException noSuch(EntityId app) {
        return new NoSuchEntityException(app + " has no draft.");
    }

    public Draft get(EntityId app) throws IOException {
        return rows.get(key(app)).map(Draft::of).orElseThrow(() -> noSuch(app));
    }

    /** Returns a page of a namespace's drafts by name. It starts after the name {@code after}, which is empty for the first page. */
    public Map<String, Draft> list(String namespace, String after, int limit) throws IOException {
        Map<String, Draft> all = new LinkedHashMap<>();
        rows.page(List.of(DRAFT, namespace), after, limit)
                .forEach(row -> all.put(row.key().get(2), Draft.of(row.value())));
        return all;
    }

    /** @throws UserException if the text contains a secret in plain text, or is not valid YAML and so cannot be checked for secrets */
    public Draft put(EntityId app, String text, String base, boolean trusted, Precondition precondition, Caller caller)
            throws IOException {
        Draft draft = new Draft(
                UUID.randomUUID().toString(),
                text,
                base,
                caller.name(),
                trusted,
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                Map.of());
        Problems problems = new Problems(draft.pipeline());
        Optional<PlainSecrets> secrets = PlainSecrets.of(draft.pipeline(), environment.plugins(app.namespace()));
        if (secrets.isPresent()) {
            secrets.get().refuse(problems);
        } else {
            PipelineFile.readMapping("the pipeline", problems);
        }
        problems.requireNoErrors();
        rows.update(key(app), row -> {
            Optional<Draft> present = row.map(Draft::of);
            precondition.check(present);
            return Optional.of(
                    draft.withCases(present.map(Draft::cases).orElse(Map.of())).toDocument());
        });
        return draft;
    }

    void changeCases(EntityId app, UnaryOperator<Map<String, String>> change) throws IOException {
        rows.update(key(app), row -> {
            Draft draft = row.map(Draft::of).orElseThrow(() -> noSuch(app));
            return Optional.of(draft.withCases(change.apply(draft.cases())).toDocument());
        });
    }

    public void delete(EntityId app, Precondition precondition) throws IOException {
        rows.update(key(app), row -> {
            precondition.check(row.map(Draft::of));
            return Optional.empty();
        });
    }

    /** Deletes a draft that has been deployed, unless it has been changed meanwhile. */
    public void deleteIfUnchanged(EntityId app, Draft draft) throws IOException {
        rows.update(key(app), row -> row.filter(now -> !Draft.of(now).revision().equals(draft.revision())));
    }
}

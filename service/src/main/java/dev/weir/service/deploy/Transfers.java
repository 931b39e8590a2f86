package dev.weir.service.deploy;

import dev.weir.api.UserException;
import dev.weir.api.io.Connector;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Tree;
import dev.weir.metadata.Ownership;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Privilege;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.Precondition;
import dev.weir.service.apps.RestrictedCases;
import dev.weir.service.apps.Templates;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.entities.Entities;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.request.Refusal;
import dev.weir.values.Names;
import dev.weir.values.convert.JavaValues;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Exports apps and imports them. */
public record Transfers(
        Apps apps,
        Deployer deployer,
        Instances instances,
        Templates templates,
        SharedOutputs sharedOutputs,
        Entities entities,
        Catalogs catalogs,
        PipelineEnvironment environment) {
    /** What an import does where a pipeline is deployed under the name. */
    public enum Clash {
        FAIL,
        /** Replaces the working copy. */
        OVERWRITE,
        /** Freezes the working copy if it is not a version yet, replaces it, and freezes the imported pipeline as the next version. */
        VERSION,
        /** Takes the first free name of NAME-2, NAME-3 and so on. */
        NEW;

        /** @param name empty for {@link #FAIL} */
        public static Clash parse(String name) {
            return name.isEmpty()
                    ? FAIL
                    : Stream.of(values())
                            .filter(each -> each.name().equalsIgnoreCase(name))
                            .findFirst()
                            .orElseThrow(() -> new UserException("A clash is settled by overwrite, version or new."));
        }
    }

    /** The app that an import deployed, its version (0 if the working copy is not frozen), and the import's warnings. */
    public record Imported(EntityId app, long version, List<String> warnings) {}

    /** @param version empty for the working copy */
    public Map<String, Object> export(EntityId app, String version, Caller caller) throws IOException {

        WorkingCopy copy = apps.get(app);
        PipelineText text =
                version.isEmpty() ? copy.text() : apps.version(app, version).text();
        Map<String, Map<String, String>> parameters = new TreeMap<>();
        copy.instances().forEach((name, instance) -> parameters.put(name, instance.params()));

        Map<String, String> files = new TreeMap<>(text.files());
        files.values().removeIf(PipelineText.MISSING_FILE::equals);
        Map<String, byte[]> contents = new TreeMap<>();
        // Only the administrator may use such files, and a script may hold what users are not to read.
        for (Map.Entry<String, String> file :
                caller.administrator() ? files.entrySet() : Set.<Map.Entry<String, String>>of()) {
            environment
                    .storedFiles(app.namespace())
                    .get(file.getValue())
                    .ifPresent(content -> contents.put(file.getKey(), content));
        }
        Map<String, String> stored = apps.cases(app, copy);
        Map<String, String> cases =
                caller.administrator() ? RestrictedCases.unmarked(stored) : RestrictedCases.forUsers(stored);
        return new Bundle(app.name(), text.withFiles(files), contents, datasets(app, text), parameters, cases)
                .toJson(new Document()
                        .with("namespace", app.namespace())
                        .with("user", caller.name())
                        .with("time", Instant.now().truncatedTo(ChronoUnit.SECONDS))
                        .members());
    }

    private Map<String, Object> datasets(EntityId app, PipelineText text) throws IOException {
        Map<String, Object> definitions = new TreeMap<>();
        Optional<PipelineFile> file = templates.outline(text, Map.of());
        for (PipelineFile.StageEntry entry : file.map(PipelineFile::stages).orElse(List.of())) {
            // A connector describes its own data. Any other stage that names a dataset finds it in the catalog.
            if (!(environment.plugins(app.namespace()).find(entry.type().text()) instanceof Connector)
                    && entry.properties().get("dataset").orElse(null) instanceof Tree.Scalar written) {
                EntityId dataset = EntityId.dataset(
                        app.namespace(),
                        Names.fit(file.orElseThrow().parameters().shown(written)));
                if (catalogs.get().metadata().exists(dataset)) {
                    definitions.put(dataset.name(), entities.definition(dataset));
                }
            }
        }
        return definitions;
    }

    /** @param test whether the cases must pass first */
    public Imported importInto(
            EntityId wanted, Bundle bundle, Bindings bindings, Clash clash, boolean test, Caller caller)
            throws IOException {

        EntityId app = wanted;
        for (int suffix = 2; clash == Clash.NEW && apps.find(app).isPresent(); suffix++) {
            app = EntityId.app(wanted.namespace(), wanted.name() + "-" + suffix);
        }
        Optional<WorkingCopy> before = apps.find(app);
        if (before.isPresent() && clash == Clash.FAIL) {
            throw Refusal.conflict("A pipeline is deployed as " + app
                    + " already. Choose what the clash does: overwrite, version or new.");
        }
        Map<String, Object> datasets =
                bindings.apply(app.namespace(), bundle.datasets().keySet(), lacking(app.namespace(), bundle));
        if (caller.administrator()) {
            for (byte[] content : bundle.contents().values()) {
                environment.storedFiles(app.namespace()).put(content);
            }
        }
        PipelineText text =
                app.name().equals(bundle.name()) ? bundle.text() : Deployer.renamed(bundle.text(), app.name());
        Deployer.Candidate candidate =
                new Deployer.Candidate(text, caller.administrator(), Optional.of(bundle.cases()), test, 0);
        Deployer.Checked checked = deployer.check(app, candidate);
        if (before.isPresent() && clash == Clash.VERSION && before.get().version() == 0) {
            deployer.freeze(app, before.get(), "As it was before an import.", caller);
        }
        Deployer.Deployed deployed = deployer.store(
                app,
                checked,
                clash == Clash.OVERWRITE
                        ? Precondition.NONE
                        : Precondition.of(before.map(WorkingCopy::etag).orElse(""), before.isEmpty() ? "*" : ""),
                caller);
        List<String> warnings = new ArrayList<>();
        // The datasets are declared only now, so that a refused pipeline leaves none behind. The pipeline is then
        // checked against them.
        if (declare(app.namespace(), datasets, caller, warnings)) {
            try {
                deployed = deployer.deploy(
                        app,
                        new Deployer.Candidate(text, candidate.trusted(), Optional.empty(), false, 0),
                        Precondition.of(deployed.copy().etag(), ""),
                        caller);
            } catch (UserException e) {
                warnings.add(e.reason());
            }
        }
        warnings.addAll(deployed.warnings());
        addInstances(app, bundle, deployed.copy(), caller, warnings);
        if (caller.may(Privilege.READ, app.namespace())) {
            warnings.addAll(sharedOutputs.warnings(app, instance -> true));
        }
        return new Imported(
                app,
                clash == Clash.VERSION
                        ? deployer.freeze(app, deployed.copy(), "Imported.", caller)
                                .number()
                        : deployed.copy().version(),
                warnings.stream().distinct().toList());
    }

    /** The export's definitions of the datasets that a namespace does not have. */
    private Map<String, Object> lacking(String namespace, Bundle bundle) throws IOException {
        Map<String, Object> lacking = new TreeMap<>();
        for (Map.Entry<String, Object> each : bundle.datasets().entrySet()) {
            if (!catalogs.get().metadata().exists(EntityId.dataset(namespace, each.getKey()))) {
                lacking.put(each.getKey(), each.getValue());
            }
        }
        return lacking;
    }

    /** Declares the datasets in the namespace, and returns whether any was added. A dataset that is refused becomes a warning. */
    private boolean declare(String namespace, Map<String, Object> datasets, Caller caller, List<String> warnings)
            throws IOException {
        boolean any = false;
        for (Map.Entry<String, Object> each : datasets.entrySet()) {
            try {
                String definition = JavaValues.toJsonNode(JavaValues.fromJava(each.getValue()))
                        .toPrettyString();
                entities.declare(
                        EntityId.dataset(namespace, each.getKey()),
                        new PipelineText("dataset.json", definition),
                        caller);
                any = true;
            } catch (UserException | Ownership.NotOwnerException e) {
                warnings.add("The dataset \"" + each.getKey() + "\" was not imported. " + e.getMessage());
            }
        }
        return any;
    }

    /** Adds the export's instances that the app lacks. An existing instance is kept, because it was set up for this store. */
    private void addInstances(EntityId app, Bundle bundle, WorkingCopy copy, Caller caller, List<String> warnings)
            throws IOException {
        for (Map.Entry<String, Map<String, String>> each : bundle.instances().entrySet()) {
            try {
                if (!copy.instances().containsKey(each.getKey())) {
                    instances.put(app, each.getKey(), each.getValue(), caller);
                } else if (!copy.instance(each.getKey()).params().equals(each.getValue())) {
                    warnings.add("The instance \"" + each.getKey()
                            + "\" was not imported, since the pipeline has one of that name with other parameters.");
                }
            } catch (UserException e) {
                warnings.add("The instance \"" + each.getKey() + "\" was not imported. " + e.reason());
            }
        }
    }
}

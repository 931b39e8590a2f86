package dev.weir.service.operations;

import dev.weir.etl.config.Durations;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.jar.PluginJar;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Namespace;
import dev.weir.service.apps.AppVersion;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.catalog.AppDescriptions;
import dev.weir.service.deploy.Transfers;
import dev.weir.service.history.RunRecord;
import dev.weir.service.plugin.Artifacts;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/** The results of operations as the REST API and {@code --json} give them. */
public final class ServiceJson {
    private ServiceJson() {}

    public static Map<String, Object> namespace(Namespace namespace) {
        return new Document()
                .with("name", namespace.name())
                .with(
                        "folders",
                        namespace.folders().stream()
                                .map(folder -> new Path(folder).toString())
                                .toList())
                .with("retention", Durations.show(namespace.retention()))
                .with("runAs", namespace.runAs())
                .with("params", namespace.params())
                .members();
    }

    public static Map<String, Object> user(Caller user) {
        return new Document()
                .with("name", user.name())
                .with("administrator", user.administrator())
                .with("privileges", user.privileges())
                .members();
    }

    /** @param types each connection's type, by its name */
    public static List<Map<String, Object>> connections(Map<String, String> types) {
        return types.entrySet().stream()
                .map(each -> new Document()
                        .with("name", each.getKey())
                        .with("type", each.getValue())
                        .members())
                .toList();
    }

    public static Map<String, Object> tested(ConnectionOperations.TestResult result) {
        return new Document()
                .with("ok", result.ok())
                .with("message", result.message())
                .members();
    }

    /** A pipeline as it was written, with its comments. */
    public static Document written(PipelineText text) {
        return new Document()
                .with("language", text.isJson() ? "json" : "yaml")
                .with("text", text.text())
                .with("files", text.files());
    }

    /** A pipeline as a JSON object. */
    public static Object pipeline(PipelineText text) throws IOException {
        return PipelineFile.readMapping("the pipeline", new Problems(text))
                .map(Tree::toJson)
                .orElseThrow();
    }

    private static Document activity(String name, Activity activity) {
        Document json = new Document()
                .with("name", name)
                .with(
                        "state",
                        activity.lastRun().map(run -> run.status().name()).orElse("IDLE"));
        activity.lastRun().ifPresent(run -> json.with("lastRun", run.summary()));
        activity.schedule().ifPresent(schedule -> json.with("schedule", schedule));
        return json;
    }

    public static Map<String, Object> app(AppOperations.AppStatus status) {
        WorkingCopy copy = status.copy();
        Document json = activity(status.name(), status.activity())
                .with("author", copy.author())
                .with("instances", copy.instances().size())
                .with("missingConnections", status.missingConnections());
        return (copy.version() > 0 ? json.with("version", copy.version()) : json).members();
    }

    public static Map<String, Object> instance(InstanceOperations.InstanceStatus status) {
        return activity(status.name(), status.activity())
                .with("params", status.instance().params())
                .members();
    }

    public static Map<String, Object> version(AppVersion version) {
        return new Document()
                .with("version", version.number())
                .with("comment", version.comment())
                .with("user", version.user())
                .with("time", version.time())
                .members();
    }

    public static Map<String, Object> deployed(EntityId entity, List<String> warnings) {
        return new Document()
                .with("path", entity.path())
                .with("warnings", warnings)
                .members();
    }

    public static Map<String, Object> imported(Transfers.Imported imported) {
        Document json = new Document()
                .with("name", imported.app().name())
                .with("path", imported.app().path())
                .with("warnings", imported.warnings());
        return (imported.version() > 0 ? json.with("version", imported.version()) : json).members();
    }

    /** Returns an object with a {@code warnings} member, or an empty object if there are no warnings. */
    public static Map<String, Object> anyWarnings(List<String> warnings) {
        return warnings.isEmpty() ? Map.of() : Map.of("warnings", warnings);
    }

    /** Returns the few facts about a run that are shown to a caller who may start runs but not read them. */
    public static Map<String, Object> brief(RunRecord run) {
        Document json = new Document().with("runId", run.id()).with("status", run.status());
        return (run.request().instance().isEmpty()
                        ? json
                        : json.with("instance", run.request().instance()))
                .members();
    }

    public static List<Map<String, Object>> briefs(List<RunRecord> runs) {
        return runs.stream().map(ServiceJson::brief).toList();
    }

    public static Map<String, Object> artifact(Artifacts.Stored jar) {
        return new Document()
                .with("name", jar.artifact().name())
                .with("version", jar.artifact().version())
                .with("time", jar.time())
                .with("inUse", jar.inUse())
                .with("plugins", jar.types())
                .members();
    }

    public static Map<String, Object> uploaded(String namespace, PluginJar.Artifact artifact, List<String> types) {
        return new Document()
                .with("path", AppDescriptions.entityOf(namespace, artifact).path())
                .with("plugins", types)
                .members();
    }
}

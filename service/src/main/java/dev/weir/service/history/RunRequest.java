package dev.weir.service.history;

import dev.weir.etl.params.Parameters;
import dev.weir.etl.run.RunOptions;
import dev.weir.etl.text.Secrets;
import dev.weir.metadata.description.Actor;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What was asked to run, and by whom.
 *
 * @param instance the instance's name, or empty for the app itself
 * @param params the parameters, including the run's logical time
 * @param version the number of the frozen version that runs, or 0 if the pipeline is not one
 * @param trusted whether the pipeline and its parameters all come from the administrator
 * @param actor the identity whose datasets the run may move
 */
public record RunRequest(
        EntityId app,
        String instance,
        Map<String, String> params,
        long version,
        String user,
        Trigger trigger,
        boolean trusted,
        Actor actor,
        RunOptions options) {
    /** What started a run. */
    public enum Trigger {
        /** The command {@code weir run} ran a pipeline file. */
        FILE,
        /** A command such as {@code weir start} ran a deployed pipeline in its own process. */
        COMMAND,
        REQUEST,
        SCHEDULE;

        /**
         * Returns whether the run executes in a command's own process. No other process may take it over, since its secrets and its working
         * directory are not stored.
         */
        public boolean isCommand() {
            return this == FILE || this == COMMAND;
        }
    }

    Document toDocument() {
        return actor.addTo(new Document())
                .with("namespace", app.namespace())
                .with("app", app.name())
                .with("instance", instance)
                .with("params", params)
                .with("frozen", version)
                .with("user", user)
                .with("trigger", trigger.name())
                .with("trusted", trusted)
                .with("timeIsGiven", options.timeIsGiven())
                .with("again", options.again())
                .with("dayBefore", options.dayBefore().map(LocalDate::toString).orElse(""));
    }

    static RunRequest of(Document json) {
        return new RunRequest(
                EntityId.app(json.get("namespace"), json.get("app")),
                json.get("instance"),
                json.get("params"),
                json.number("frozen"),
                json.get("user"),
                Trigger.valueOf(json.get("trigger")),
                json.flag("trusted"),
                Actor.in(
                        json,
                        new Actor(
                                json.get("user"),
                                json.flag("trusted") ? Actor.Rights.ADMINISTRATOR : Actor.Rights.USER)),
                new RunOptions(
                        json.flag("timeIsGiven"),
                        json.flag("again"),
                        Optional.ofNullable(json.members().get("dayBefore"))
                                .map(Object::toString)
                                .filter(day -> !day.isEmpty())
                                .map(LocalDate::parse)));
    }

    /** Returns a copy that is safe to store, with any secrets in its parameters hidden. */
    public RunRequest hiding(Secrets secrets) {
        Map<String, String> shown = new LinkedHashMap<>(params);
        shown.replaceAll((name, value) -> name.equals(Parameters.TIME) ? value : secrets.hide(value));
        return new RunRequest(app, instance, shown, version, user, trigger, trusted, actor, options);
    }
}

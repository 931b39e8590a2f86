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
 * @param instance empty for none
 * @param params with the run's logical time
 * @param version the frozen version that the pipeline was, or 0
 * @param trusted whether the pipeline and its parameters are all the administrator's
 * @param actor whose datasets it may move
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
        /** {@code weir run}. */
        FILE,
        /** {@code weir start}. */
        COMMAND,
        REQUEST,
        SCHEDULE;

        /** Whether a command's own process runs it. No other may, since its secrets and its working directory are not kept. */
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

    /** For keeping, where a parameter may be a secret. */
    public RunRequest hiding(Secrets secrets) {
        Map<String, String> shown = new LinkedHashMap<>(params);
        shown.replaceAll((name, value) -> name.equals(Parameters.TIME) ? value : secrets.hide(value));
        return new RunRequest(app, instance, shown, version, user, trigger, trusted, actor, options);
    }
}

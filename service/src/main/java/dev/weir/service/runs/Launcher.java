package dev.weir.service.runs;

import dev.weir.etl.params.Parameters;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.run.RunOptions;
import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.description.Actor;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Namespaces;
import dev.weir.service.access.Privilege;
import dev.weir.service.access.Users;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.Instance;
import dev.weir.service.apps.Templates;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunRequest;
import dev.weir.service.history.RunStatus;
import dev.weir.service.history.RunStore;
import dev.weir.service.request.Refusal;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Predicate;

/** Queues the runs of deployed pipelines, and stops runs, for whichever server has them. */
public record Launcher(Apps apps, Templates templates, Namespaces namespaces, Users users, RunStore runs) {
    private static final int MAX_OPEN = 1000;

    /** A run that has not been made yet, with its pipeline as it was when it was asked for. */
    public record Launch(RunRequest request, PipelineText text) {
        /** Returns this launch as a later day of a backfill, which keeps the rejects of the earlier days. */
        public Launch following(LocalDate day) {
            return new Launch(
                    new RunRequest(
                            request.app(),
                            request.instance(),
                            request.params(),
                            request.version(),
                            request.user(),
                            request.trigger(),
                            request.trusted(),
                            request.actor(),
                            new RunOptions(true, request.options().again(), Optional.of(day))),
                    text);
        }
    }

    /**
     * Who asks for a run, and with what.
     *
     * @param instance the instance's name, or empty for the app itself
     * @param params the parameters that override the instance's, which may include the run's logical time
     * @param trusted whether the administrator gave the parameters
     * @param again see {@link RunOptions#again}
     */
    public record Order(
            String user,
            RunRequest.Trigger trigger,
            String instance,
            Map<String, String> params,
            boolean trusted,
            boolean again) {
        public Order(
                String user, RunRequest.Trigger trigger, String instance, Map<String, String> params, boolean trusted) {
            this(user, trigger, instance, params, trusted, false);
        }
    }

    public Launch prepare(EntityId app, Order order) throws IOException {
        WorkingCopy copy = apps.get(app);
        Instance instance =
                order.instance().isEmpty() ? new Instance(Map.of(), true, "") : copy.instance(order.instance());
        Map<String, String> params =
                new LinkedHashMap<>(namespaces.get(app.namespace()).params());
        if (!params.isEmpty()) {
            params.keySet().retainAll(Templates.defaults(copy.text()).keySet());
            templates.requireStorable(app, copy.text(), params);
        }
        params.putAll(instance.params());
        params.putAll(order.params());
        // A parameter can point a pipeline at any file, so whoever gives one counts as an author of the run.
        boolean orderIsTrusted = order.trusted()
                || Set.of(Parameters.TIME).containsAll(order.params().keySet());
        boolean trusted = copy.trusted() && instance.trusted() && orderIsTrusted;
        Actor actor = trusted
                ? new Actor(order.user(), Actor.Rights.ADMINISTRATOR)
                : confinedActor(
                        app, copy, !orderIsTrusted ? order.user() : instance.trusted() ? "" : instance.author());
        return new Launch(
                new RunRequest(
                        app,
                        order.instance(),
                        Parameters.withTime(params, Instant.now()),
                        copy.version(),
                        order.user(),
                        order.trigger(),
                        trusted,
                        actor,
                        RunOptions.of(order.params(), order.again())),
                copy.text());
    }

    /**
     * A confined run acts for the user who chose where it writes, and not for whoever merely starts it.
     *
     * @param giver the user who gave some of its parameters, or empty
     */
    private Actor confinedActor(EntityId app, WorkingCopy copy, String giver) throws IOException {
        boolean asDeployed = giver.isEmpty() || giver.equals(copy.author());
        String user = asDeployed ? copy.author() : giver;
        if (Caller.isAdministrators(user)) {
            // The administrator saved a user's pipeline and kept its bounds, so the app itself stands for that user.
            return new Actor(app.path(), Actor.Rights.APP);
        }
        boolean isAdmin = (asDeployed || copy.trusted())
                && users.find(user)
                        .filter(found -> found.may(Privilege.ADMIN, app.namespace()))
                        .isPresent();
        return new Actor(user, isAdmin ? Actor.Rights.ADMIN : asDeployed ? Actor.Rights.APP : Actor.Rights.USER);
    }

    /** @throws Refusal if the namespace lacks a connection that the run would need */
    public Launch requireConnections(Launch launch) throws IOException {
        RunRequest request = launch.request();
        List<String> missing = templates.missingConnections(request.app(), launch.text(), request.params());
        if (!missing.isEmpty()) {
            throw Refusal.conflict(request.app() + " cannot start until the namespace has the connection"
                    + (missing.size() > 1 ? "s " : " ") + String.join(", ", missing) + ".");
        }
        return launch;
    }

    /** Queues all the runs or, if one of them is refused, none. */
    public List<RunRecord> start(EntityId app, List<Order> orders) throws IOException {
        List<Launch> launches = new ArrayList<>();
        for (Order order : orders) {
            Launch launch = requireConnections(prepare(app, order));
            templates.requireStorable(app, launch.text(), order.params());
            launches.add(launch);
        }
        if (runs.countOpen(app.namespace()) + orders.size() > MAX_OPEN) {
            throw new RejectedExecutionException(
                    "At most " + MAX_OPEN + " runs of a namespace can wait. Try again later.");
        }
        List<RunRecord> queued = new ArrayList<>();
        for (Launch launch : launches) {
            Instant now = Instant.now();
            queued.add(queue(RunIds.at(now), now, launch, List.of()));
        }
        return queued;
    }

    /** Stores a pending run. Queuing the same id again changes nothing. */
    public RunRecord queue(String id, Instant created, Launch launch, List<String> causes) throws IOException {
        RunRecord run = RunRecord.pending(id, launch.request(), created);
        run.causedBy(causes);
        runs.create(run, Optional.of(launch.text()));
        return run;
    }

    /**
     * Cancels the app's chosen runs that are pending and, if {@code runningToo} is set, stops those that are running. Returns the updated
     * runs.
     */
    public List<RunRecord> stop(EntityId app, Predicate<RunRequest> chosen, boolean runningToo, String user)
            throws IOException {
        List<RunRecord> touched = new ArrayList<>();
        for (RunRecord run : runs.active(app)) {
            if (chosen.test(run.request())) {
                RunRecord now = runs.update(run, latest -> {
                    if (runningToo || latest.status() == RunStatus.PENDING) {
                        latest.stop(user);
                    }
                });
                if (now.isAskedToStop()) {
                    touched.add(now);
                }
            }
        }
        return touched;
    }
}

package dev.weir.service.rest;

import dev.weir.api.Names;
import dev.weir.api.UserException;
import dev.weir.metadata.Ownership;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.preview.run.PreviewManager;
import dev.weir.service.Service;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.Bindings;
import dev.weir.service.catalog.Entities;
import dev.weir.service.history.Audit;
import dev.weir.service.store.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a request's route, checks the caller's privileges, and keeps the audit trail. */
public final class Api {
    private static final Logger LOG = LoggerFactory.getLogger(Api.class);

    private final Service service;
    private final List<Endpoint> routes = new ArrayList<>();

    /**
     * A request, whichever way it came.
     *
     * @param path its decoded parts, the first of which is empty
     * @param headers gives one by its name, or the empty text
     */
    public record Call(
            Caller caller,
            String method,
            List<String> path,
            Map<String, Deque<String>> query,
            UnaryOperator<String> headers,
            Content body) {}

    /** A body, which is not read until the caller has been let in. */
    public interface Content {
        byte[] read(int maxBytes) throws IOException;
    }

    public Api(Service service) {
        this(service, List.of());
    }

    /** @param more those that only a server has */
    Api(Service service, List<Endpoint> more) {
        this.service = service;
        routes.addAll(more);
        routes.add(new Endpoint(
                "GET", "/v3/openapi.json", RequiredAccess.TOKEN, request -> OpenApi.document(operations())));
        routes.addAll(new AccessRoutes(service).routes());
        routes.addAll(new ConnectionRoutes(service.connections()).routes());
        routes.addAll(new PreviewRoutes(service).routes());
        routes.addAll(new PortRoutes(service).routes());
        routes.addAll(new EditorRoutes(service).routes());
        routes.addAll(new ArtifactRoutes(service).routes());
        routes.addAll(new SearchRoutes(service.catalogs()).routes());
        routes.addAll(new EntityRoutes(new Entities(service)).routes());
        routes.addAll(new AppRoutes(service).routes());
        routes.addAll(new InstanceRoutes(service).routes());
        routes.addAll(new RunRoutes(service).routes());
        routes.addAll(new BackfillRoutes(service).routes());
        routes.addAll(new DashboardRoutes(service.dashboards(), service.charts()).routes());
    }

    /** Each route, as its method and its template. */
    public List<String> operations() {
        return routes.stream()
                .map(route -> route.method() + " " + route.template())
                .toList();
    }

    /** Whatever goes wrong is in the reply. */
    public Reply answer(Call call) {
        List<Endpoint> atPath = routes.stream()
                .filter(route -> route.match(call.path()).isPresent())
                .toList();
        for (Endpoint route : atPath) {
            if (route.method().equals(call.method())) {
                return replyOf(() -> follow(route, call));
            }
        }
        String allowed = atPath.stream().map(Endpoint::method).collect(Collectors.joining(", "));
        return atPath.isEmpty()
                ? Reply.error(404, "There is no such path. /v3/openapi.json lists them.")
                : Reply.error(405, "That path takes " + allowed + ".").with("Allow", allowed);
    }

    private Reply follow(Endpoint route, Call call) throws IOException {
        Map<String, String> names = route.match(call.path()).orElseThrow();
        boolean inNamespace = route.template().startsWith(Endpoint.IN_NAMESPACE);
        String namespace = names.getOrDefault("namespace", Audit.SERVER);
        try {
            route.need().check(call.caller(), namespace);
        } catch (Refusal e) {
            if (route.isAudited()
                    && (!inNamespace || service.namespaces().find(namespace).isPresent())) {
                audit(call, inNamespace ? namespace : Audit.SERVER, names, "refused");
            }
            throw e;
        }
        if (inNamespace) {
            service.namespaces().get(namespace);
        }
        Reply reply;
        try {
            reply = route.handler()
                    .handle(new Request(
                            call.caller(),
                            names,
                            call.query(),
                            call.headers(),
                            call.method().equals("GET")
                                    ? new byte[0]
                                    : call.body().read(route.maxBodyBytes())));
        } catch (Ownership.NotOwnerException e) {
            audit(call, namespace, names, "refused");
            throw new Refusal(Refusal.Kind.FORBIDDEN, String.valueOf(e.getMessage()));
        }
        if (route.isAudited()) {
            Map<String, String> subjects = new HashMap<>(names);
            subjects.putAll(reply.audited());
            audit(call, inNamespace ? namespace : Audit.SERVER, subjects, subjects.getOrDefault("outcome", "done"));
        }
        return reply;
    }

    private void audit(Call call, String namespace, Map<String, String> subjects, String outcome) throws IOException {
        String path = call.path().stream()
                .skip(namespace.equals(Audit.SERVER) ? 2 : 4)
                .collect(Collectors.joining("/"));
        service.audit()
                .add(
                        namespace,
                        Optional.ofNullable(subjects.get("app"))
                                .filter(Names::isValid)
                                .orElse(""),
                        call.caller().name(),
                        StringUtils.abbreviate(call.method() + " " + path, 1000),
                        outcome);
    }

    /** Work that gives a reply, or throws what stands for one. */
    interface Work {
        Reply run() throws IOException;
    }

    static Reply replyOf(Work work) {
        try {
            return work.run();
        } catch (HttpException e) {
            return e.reply();
        } catch (UserException e) {
            return Reply.error(400, e.reason());
        } catch (Bindings.UnboundException e) {
            return new Reply(
                    409,
                    Reply.ok(new Document()
                                    .with("message", String.valueOf(e.getMessage()))
                                    .with("unbound", e.definitions()))
                            .json());
        } catch (Refusal e) {
            return Reply.error(
                    switch (e.kind()) {
                        case FORBIDDEN -> 403;
                        case CONFLICT -> 409;
                        case STALE -> 412;
                    },
                    String.valueOf(e.getMessage()));
        } catch (PreviewManager.NoSuchPreviewException | NoSuchEntityException e) {
            return Reply.error(404, String.valueOf(e.getMessage()));
        } catch (RejectedExecutionException e) {
            return Reply.error(429, String.valueOf(e.getMessage()));
        } catch (IOException | RuntimeException e) {
            LOG.error("A request failed", e);
            return Reply.error(
                    500,
                    "The request failed: "
                            + String.valueOf(e.getClass() == IOException.class ? e.getMessage() : e)
                                    .lines()
                                    .findFirst()
                                    .orElse(""));
        }
    }
}

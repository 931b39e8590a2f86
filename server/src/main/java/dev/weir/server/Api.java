package dev.weir.server;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.preview.run.PreviewManager;
import dev.weir.service.access.Caller;
import dev.weir.service.deploy.Bindings;
import dev.weir.service.history.Audit;
import dev.weir.service.operations.AuditedAction;
import dev.weir.service.operations.Guard;
import dev.weir.service.request.Refusal;
import java.io.IOException;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a request's route, and turns what goes wrong into an answer. */
public final class Api {
    private static final Logger LOG = LoggerFactory.getLogger(Api.class);

    private final Guard guard;
    private final IdempotencyKeys keys;
    private final List<Endpoint> endpoints;

    /**
     * A request whose caller is known.
     *
     * @param path its decoded parts, the first of which is empty
     * @param headers returns a header's value by its name, or the empty text if it is absent
     */
    record Call(
            Caller caller,
            String method,
            List<String> path,
            Map<String, Deque<String>> query,
            UnaryOperator<String> headers,
            Content body) {}

    /** A request's body, which is not read until the caller's access has been checked. */
    interface Content {
        byte[] read(int maxBytes) throws IOException;
    }

    Api(Guard guard, IdempotencyKeys keys, List<Endpoint> endpoints) {
        this.guard = guard;
        this.keys = keys;
        this.endpoints = endpoints;
    }

    List<RouteSpec> routes() {
        return endpoints.stream().map(Endpoint::route).toList();
    }

    /** Answers a request. Any failure becomes an error reply, and is not thrown. */
    Reply answer(Call call) {
        List<Endpoint> atPath = endpoints.stream()
                .filter(endpoint -> endpoint.route().match(call.path()).isPresent())
                .toList();
        for (Endpoint endpoint : atPath) {
            if (endpoint.route().method.equals(call.method())) {
                return replyOf(() -> follow(endpoint, call));
            }
        }
        String allowed =
                atPath.stream().map(endpoint -> endpoint.route().method).collect(Collectors.joining(", "));
        return atPath.isEmpty()
                ? Reply.error(404, "There is no such path. /v3/openapi.json lists them.")
                : Reply.error(405, "That path takes " + allowed + ".").with("Allow", allowed);
    }

    private Reply follow(Endpoint endpoint, Call call) throws IOException {
        RouteSpec route = endpoint.route();
        Map<String, String> names = route.match(call.path()).orElseThrow();
        AuditedAction action = actionOf(route, call, names);
        if (route.isChange()) {
            guard.admit(call.caller(), action);
        } else {
            route.access.check(call.caller(), names.getOrDefault("namespace", Audit.SERVER));
        }
        Request request = new Request(
                call.caller(),
                names,
                call.query(),
                call.headers(),
                call.method().equals("GET") ? new byte[0] : call.body().read(route.maxBodyBytes));
        return route.isIdempotent
                ? keys.once(
                        route.template + new TreeMap<>(names),
                        request,
                        endpoint.handler(),
                        () -> guard.record(call.caller(), action, "repeated"))
                : endpoint.handler().handle(request);
    }

    /** How the audit trail lists a request that never reaches its operation. */
    private static AuditedAction actionOf(RouteSpec route, Call call, Map<String, String> names) {
        return new AuditedAction(
                route.access,
                route.isInNamespace() ? requireNonNull(names.get("namespace")) : Audit.SERVER,
                names.getOrDefault("app", ""),
                call.method() + " "
                        + call.path().stream()
                                .skip(route.isInNamespace() ? 4 : 2)
                                .collect(Collectors.joining("/")));
    }

    /** Work that returns a reply, or throws an exception that is turned into an error reply. */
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
                        case TOO_LARGE -> 413;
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

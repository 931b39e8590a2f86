package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.service.Service;
import dev.weir.service.access.Caller;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.background.BackgroundTasks;
import dev.weir.service.plugin.Artifacts;
import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.handlers.BlockingHandler;
import io.undertow.server.handlers.HttpContinueReadHandler;
import io.undertow.util.Headers;
import io.undertow.util.HttpString;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** The REST API and the studio over HTTP, with the scheduler behind it. */
public final class Server implements Closeable {
    /** The message for a jar that was built without the studio. */
    public static final String NO_STUDIO =
            "This Weir was built without the studio, which needs Node.js 20.19 or later and npm on the PATH. Install them, and build Weir again.";

    static final String HEALTH = "/health";

    private static final int WORKERS = 16;
    private static final int IDLE_MILLIS = 60_000;

    private final Service service;
    private final Listener listener;
    private final Authenticator authenticator;
    private final Metrics metrics = new Metrics();
    private final Api api;
    private final StudioFiles studio = new StudioFiles(Server.class.getClassLoader());

    private final AccessLog log;
    private final Undertow undertow;
    private final BackgroundTasks background;

    /**
     * Starts to listen.
     *
     * @param token the administrator's token, or empty to use the one in {@link #tokenFile}
     * @param service the service, which the server closes when it is closed
     * @throws UserException if the port is taken
     */
    public Server(Listener listener, String token, Service service) throws IOException {
        this.service = service;
        background = service.serve(metrics::ended);
        this.listener = listener;
        authenticator = new Authenticator(
                token.isEmpty()
                        ? Authenticator.tokenIn(tokenFile(service.environment().home()))
                        : token,
                service.users(),
                listener);
        metrics.watch(background.dispatcher());
        List<Endpoint> endpoints = new ArrayList<>(List.of(
                RouteSpec.get(
                                HEALTH,
                                "Says whether the server is well, and answers 503 while some of its background work fails. It needs no token.")
                        .needs(RequiredAccess.ANY_USER)
                        .answer("Health")
                        .to(request -> health()),
                RouteSpec.get("/metrics", "The server's figures, for Prometheus.")
                        .needs(RequiredAccess.ANY_USER)
                        .answer("PlainText")
                        .to(request -> metrics.scrape()),
                RouteSpec.get("/v3/openapi.json", "This document.")
                        .needs(RequiredAccess.ANY_USER)
                        .to(request -> openApi())));
        endpoints.addAll(Endpoints.of(service));
        api = new Api(service.guard(), new IdempotencyKeys(service.answeredRequests()), endpoints);
        log = new AccessLog(Files.createDirectories(service.environment().home().resolve("logs"))
                .resolve("access.log"));
        Undertow.Builder builder = Undertow.builder();
        listener.tls()
                .ifPresentOrElse(
                        tls -> builder.addHttpsListener(listener.port(), listener.host(), tls),
                        () -> builder.addHttpListener(listener.port(), listener.host()));
        undertow = builder.setWorkerThreads(WORKERS)
                .setServerOption(UndertowOptions.NO_REQUEST_TIMEOUT, IDLE_MILLIS)
                .setServerOption(UndertowOptions.REQUEST_PARSE_TIMEOUT, IDLE_MILLIS)
                // This is above the API's own limit, so that a body which is somewhat too large is drained and its
                // sender sees the 413.
                .setServerOption(UndertowOptions.MAX_ENTITY_SIZE, 2L * Artifacts.MAX_BYTES)
                .setSocketOption(org.xnio.Options.READ_TIMEOUT, IDLE_MILLIS)
                .setHandler(new HttpContinueReadHandler(new BlockingHandler(this::handle)))
                .build();
        try {
            undertow.start();
        } catch (RuntimeException e) {
            IOUtils.close(log, service);
            throw new UserException(
                    "Cannot listen on port " + listener.port() + ": "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage()
                            + ". Choose another with --port.",
                    e);
        }
        background.start();
    }

    public static Path tokenFile(Path home) {
        return home.resolve("token");
    }

    public int port() {
        return ((InetSocketAddress) undertow.getListenerInfo().get(0).getAddress()).getPort();
    }

    public String address() {
        return listener.scheme() + listener.authorities(port()).get(0);
    }

    public boolean hasStudio() {
        return studio.isBuilt();
    }

    /** Returns a link that opens the studio as the administrator. The token is in the fragment, which a browser never sends to a server. */
    public String signInLink() {
        return address() + "/#token=" + URLEncoder.encode(authenticator.token(), UTF_8);
    }

    /** Each route, as its method and its template. */
    public List<String> operations() {
        return api.routes().stream()
                .map(route -> route.method + " " + route.template)
                .toList();
    }

    private Reply openApi() throws IOException {
        return new OpenApi(api.routes()).toReply();
    }

    private Reply health() {
        List<String> failing = background.failing();
        return failing.isEmpty()
                ? Reply.ok(Map.of("status", "OK"))
                : new Reply(
                        503,
                        Reply.ok(Map.of(
                                        "status",
                                        "FAILING",
                                        "message",
                                        "The server cannot " + String.join(", or ", failing) + ". Its log says why."))
                                .json());
    }

    private void handle(HttpServerExchange exchange) {
        long start = System.nanoTime();
        String method = exchange.getRequestMethod().toString();
        StringBuilder user = new StringBuilder();
        Reply reply = Api.replyOf(() -> {
            authenticator.requireOwnSite(exchange);
            Optional<Reply> file = method.equals("GET") ? studio.find(exchange.getRequestURI()) : Optional.empty();
            if (file.isPresent()) {
                return file.get();
            }
            Caller caller = exchange.getRequestURI().equals(HEALTH) && method.equals("GET")
                    ? new Caller("", false, Map.of())
                    : authenticator.caller(exchange);
            user.append(caller.name());
            return api.answer(new Api.Call(
                    caller,
                    method,
                    parts(exchange),
                    exchange.getQueryParameters(),
                    name -> String.join(",", exchange.getRequestHeaders().eachValue(new HttpString(name))),
                    most -> body(exchange, most)));
        });
        metrics.answered(method, reply.status(), System.nanoTime() - start);
        log.add(exchange, user.toString(), reply, System.nanoTime() - start);
        exchange.setStatusCode(reply.status());
        exchange.getResponseHeaders()
                .put(Headers.CONTENT_TYPE, "application/json")
                .put(Headers.CACHE_CONTROL, "no-store")
                .put(new HttpString("X-Content-Type-Options"), "nosniff");
        reply.headers().forEach((name, value) -> exchange.getResponseHeaders().put(new HttpString(name), value));
        exchange.getResponseSender()
                .send(ByteBuffer.wrap(
                        reply.json().bytes(),
                        reply.json().offset(),
                        reply.json().length()));
    }

    /** Splits the request's path into parts. Each part is decoded on its own, since a name may hold an encoded slash. */
    private static List<String> parts(HttpServerExchange exchange) {
        String path = exchange.isHostIncludedInRequestURI()
                ? exchange.getRequestURI().replaceFirst("^[^/]*//[^/]*", "")
                : exchange.getRequestURI();
        try {
            return Stream.of(path.split("/", -1))
                    .map(part -> URLDecoder.decode(part.replace("+", "%2B"), UTF_8))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new HttpException(400, "The path has a % that is no escape.");
        }
    }

    private static byte[] body(HttpServerExchange exchange, int most) throws IOException {
        byte[] body = exchange.getRequestContentLength() > most
                ? new byte[0]
                : exchange.getInputStream().readNBytes(most + 1);
        if (Math.max(exchange.getRequestContentLength(), body.length) > most) {
            throw new HttpException(413, "The body is larger than the limit of " + (most >> 20) + " MB.");
        }
        return body;
    }

    /** Stops listening, and stops its previews and its runs. A run that has written nothing waits for the next server. */
    @Override
    public void close() throws IOException {
        IOUtils.close(undertow::stop, background, service, log);
    }
}

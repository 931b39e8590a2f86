package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Users;
import dev.weir.service.operations.UserOperations;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.HeaderValues;
import io.undertow.util.Headers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Authenticates requests by their tokens, and refuses requests that other sites' pages send through a user's browser. */
record Authenticator(String token, UserOperations users, Listener listener) {
    /** Reads the administrator's token from a file that only its owner can read. The file is created if it does not exist. */
    static String tokenIn(Path file) throws IOException {
        if (!Files.exists(file)) {

            // A temporary file is its owner's alone from the start. Of two servers that start at once, the first link
            // wins.
            Path draft = Files.writeString(
                    Files.createTempFile(Files.createDirectories(file.getParent()), "token", ""),
                    Users.newSecret() + "\n");
            try {
                Files.createLink(file, draft);
            } catch (java.nio.file.FileAlreadyExistsException e) {
                return tokenIn(file);
            } finally {
                Files.delete(draft);
            }
        }
        String token = Files.readString(file).strip();
        if (token.isEmpty()
                || !PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
                        .endsWith("------")) {
            throw new UserException(
                    file + " is empty, or others can read it. Delete it, and a new token will be made.");
        }
        return token;
    }

    /** @throws HttpException if the request names another host, as after DNS rebinding, or comes from another site's page */
    void requireOwnSite(HttpServerExchange exchange) {
        int port = exchange.getConnection()
                .getLocalAddress(InetSocketAddress.class)
                .getPort();
        List<String> names = listener.authorities(port);
        if (!isOneOf(exchange.getRequestHeaders().get(Headers.HOST), "", names)) {
            throw new HttpException(
                    403, "The Host is not one of this server's names, which `weir serve --name` adds to.");
        }
        HeaderValues origin = exchange.getRequestHeaders().get(Headers.ORIGIN);
        if (origin != null && !isOneOf(origin, listener.scheme(), names)) {
            throw new HttpException(403, "The request comes from another site.");
        }
    }

    private static boolean isOneOf(@Nullable HeaderValues header, String scheme, List<String> names) {
        return header != null
                && header.size() == 1
                && names.stream().anyMatch(name -> header.getFirst().equalsIgnoreCase(scheme + name));
    }

    Caller caller(HttpServerExchange exchange) throws IOException {
        String[] given = Objects.toString(exchange.getRequestHeaders().getFirst(Headers.AUTHORIZATION), "")
                .split(" +", 2);
        String bearer = given.length == 2 && given[0].equalsIgnoreCase("Bearer") ? given[1] : "";
        if (MessageDigest.isEqual(bearer.getBytes(UTF_8), token.getBytes(UTF_8))) {
            return Caller.ADMINISTRATOR;
        }
        return users.authenticate(bearer).orElseThrow(() -> {
            exchange.getResponseHeaders().put(Headers.WWW_AUTHENTICATE, "Bearer");
            return new HttpException(
                    401, "The request needs the header Authorization: Bearer TOKEN, with a valid token.");
        });
    }

    @Override
    public String toString() {
        // A record's default toString would show the token.
        return "Authenticator";
    }
}

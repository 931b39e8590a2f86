package dev.weir.service.rest;

import dev.weir.service.store.Rows;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One operation of the API.
 *
 * @param template a path, some of whose parts are {@code {names}}
 */
record Endpoint(String method, String template, RequiredAccess need, Handler handler, int maxBodyBytes) {
    static final String IN_NAMESPACE = "/v3/namespaces/{namespace}/";

    Endpoint(String method, String template, RequiredAccess need, Handler handler) {
        this(method, template, need, handler, 8 << 20);
    }

    Endpoint taking(int bytes) {
        return new Endpoint(method, template, need, handler, bytes);
    }

    /** The same operation, done only once for each {@code Idempotency-Key}. */
    Endpoint idempotent(Rows history) {
        return new Endpoint(
                method,
                template,
                need,
                request ->
                        new IdempotencyKeys(history).once(template + new TreeMap<>(request.path()), request, handler),
                maxBodyBytes);
    }

    /** Answers a request. */
    interface Handler {
        Reply handle(Request request) throws IOException;
    }

    /** One under a namespace, for which a {@code GET} needs to read and any other method to write. */
    static Endpoint of(String method, String path, Handler handler) {
        return of(method, path, method.equals("GET") ? RequiredAccess.READ : RequiredAccess.WRITE, handler);
    }

    static Endpoint of(String method, String path, RequiredAccess need, Handler handler) {
        return new Endpoint(method, IN_NAMESPACE + path, need, handler);
    }

    /** Checks and previews change nothing. */
    boolean isAudited() {
        return !method.equals("GET") && need != RequiredAccess.READ_AND_EXECUTE;
    }

    /** The values of the template's names, if a path's decoded parts fit it. */
    Optional<Map<String, String>> match(List<String> given) {
        String[] wanted = template.split("/");
        if (wanted.length != given.size()) {
            return Optional.empty();
        }
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < wanted.length; i++) {
            if (wanted[i].startsWith("{")
                    && !given.get(i).isEmpty()
                    && given.get(i).indexOf(0) < 0) {
                values.put(wanted[i].substring(1, wanted[i].length() - 1), given.get(i));
            } else if (!wanted[i].equals(given.get(i))) {
                return Optional.empty();
            }
        }
        return Optional.of(values);
    }
}

package dev.weir.server;

import dev.weir.api.value.Text;
import dev.weir.metadata.entity.Document;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonWriter;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** An answer, which is JSON unless a header says otherwise. */
record Reply(int status, Text json, Map<String, String> headers) {
    static final Reply DONE = ok(Map.of());

    Reply(int status, Text json) {
        this(status, json, Map.of());
    }

    /** @param body a {@link Document}, or plain Java values such as maps, lists and strings */
    static Reply ok(Object body) {
        return new Reply(
                200,
                JsonWriter.toText(JavaValues.fromJava(body instanceof Document document ? document.members() : body)));
    }

    static Reply error(int status, String message) {
        return new Reply(status, JsonWriter.toText(Map.of("message", Text.lenient(message))));
    }

    /** Replies with a list, in which {@code description} converts each entry to JSON values. */
    static <T> Reply each(Collection<T> entries, Function<T, Object> description) {
        return ok(entries.stream().map(description).toList());
    }

    Reply with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Reply(status, json, more);
    }
}

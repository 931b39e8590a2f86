package dev.weir.metadata.entity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A stored JSON object, made of texts, whole numbers, lists and maps. It avoids Jackson's data binding, which takes longer to start than a
 * whole small run takes.
 */
public record Document(Map<String, Object> members) {
    private static final String VERSION_KEY = "version";
    private static final long VERSION = 1;

    public Document() {
        this(new LinkedHashMap<>());
    }

    public Document with(String key, Object value) {
        members.put(key, value);
        return this;
    }

    /** A member, of the class that it was stored with. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The format version fixes the members' types.
    public <T> T get(String key) {
        return (T) requireNonNull(members.get(key), key);
    }

    public String text(String key) {
        return (String) members.getOrDefault(key, "");
    }

    public long number(String key) {
        return ((Number) members.getOrDefault(key, 0L)).longValue();
    }

    /** Returns a boolean member, or false if it is missing. A stored boolean is parsed as text, so both forms are accepted. */
    public boolean flag(String key) {
        return String.valueOf(members.get(key)).equals("true");
    }

    public boolean has(String key) {
        return members.containsKey(key);
    }

    public List<Document> documents(String key) {
        return this.<List<Map<String, Object>>>get(key).stream()
                .map(Document::new)
                .toList();
    }

    /** Serialises the document as JSON, together with the version of the format. */
    public byte[] toBytes() {
        Map<String, Object> versioned = new LinkedHashMap<>(Map.of(VERSION_KEY, VERSION));
        versioned.putAll(members);
        return JsonWriter.toText(JavaValues.fromJava(versioned)).compact().bytes();
    }

    @SuppressWarnings("unchecked")
    public static Document parse(byte[] bytes) throws IOException {
        try (JsonParser parser = JsonValues.parser(bytes, 0, bytes.length)) {
            if (parser.nextToken() == JsonToken.START_OBJECT
                    && read(parser) instanceof Map<?, ?> members
                    && Objects.equals(members.remove(VERSION_KEY), VERSION)) {
                return new Document((Map<String, Object>) members);
            }
        }
        throw new IOException("The store holds a row that another version of Weir wrote");
    }

    /** Parses a JSON value directly into strings, longs, lists and maps. It must be fast, because a search reads hundreds of rows. */
    private static Object read(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Object> members = new LinkedHashMap<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                members.put(name, read(parser));
            }
            return members;
        } else if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Object> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(read(parser));
            }
            return elements;
        }
        return parser.currentToken() == JsonToken.VALUE_NUMBER_INT ? (Object) parser.getLongValue() : parser.getText();
    }
}

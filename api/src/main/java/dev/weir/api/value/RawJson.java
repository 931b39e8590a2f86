package dev.weir.api.value;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A slot's content that is still JSON text. It is parsed if a stage asks for the value, and is otherwise written out unchanged. */
public final class RawJson {
    /** The content of a slot whose field the record lacks. It reads as null, and a JSON sink leaves it out. */
    public static final RawJson ABSENT = new RawJson(Text.EMPTY);

    /** After this many searches for members in the text, it is cheaper to parse the text once than to keep searching it. */
    private static final int MOST_SEARCHES = 4;

    private final Text json;
    private int searches;
    private @Nullable Object parsed;

    /** Wraps a text, which must be one well-formed JSON value with no white space around it and no duplicate keys. */
    public RawJson(Text json) {
        this.json = json;
    }

    public static boolean isAbsent(@Nullable Object content) {
        return content == ABSENT;
    }

    /**
     * Returns the value of a slot's content: the parsed value of a {@code RawJson}, null for {@link #ABSENT}, or else the content itself.
     */
    public static @Nullable Object resolve(@Nullable Object content) {
        return content instanceof RawJson raw ? raw.value() : content;
    }

    /**
     * Returns a member of the object in a slot, without parsing the object if possible. The result is itself a slot's content, so it may be
     * a {@code RawJson}. It is null if the slot holds no object, and null or {@link #ABSENT} if the object has no such member.
     *
     * @param spelled the same name in UTF-8
     */
    public static @Nullable Object member(@Nullable Object content, String name, Text spelled) {
        if (content instanceof RawJson raw && raw != ABSENT && raw.parsed == null && raw.searches++ < MOST_SEARCHES) {
            RawJson found = Conversions.INSTANCE.member(raw.json, spelled);
            if (found != null) {
                return found;
            }
        }
        return resolve(content) instanceof Map<?, ?> members ? members.get(name) : null;
    }

    public Text json() {
        return json;
    }

    private @Nullable Object value() {
        if (parsed == null && this != ABSENT) {
            parsed = Conversions.INSTANCE.parse(json);
        }
        return parsed;
    }
}

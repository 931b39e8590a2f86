package dev.weir.api.convert;

import dev.weir.api.value.Text;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A slot's content that is still JSON text. It is parsed if a stage asks for the value, and else written as it came. */
public final class RawJson {
    /** The content of a slot whose field the record lacks. It reads as null, and a JSON sink leaves it out. */
    public static final RawJson ABSENT = new RawJson(Text.EMPTY);

    /** After so many searches of the text, parsing it is the cheaper way to answer more. */
    private static final int MOST_SEARCHES = 4;

    private final Text json;
    private int searches;
    private @Nullable Object parsed;

    /** The text is one well-formed JSON value, with no space around it and no key twice. */
    public RawJson(Text json) {
        this.json = json;
    }

    public static boolean isAbsent(@Nullable Object content) {
        return content == ABSENT;
    }

    /** The value that a slot's content stands for. */
    public static @Nullable Object resolve(@Nullable Object content) {
        return content instanceof RawJson raw ? raw.value() : content;
    }

    /** A member of the object that a slot's content stands for, as a slot's content. It is null if there is no object. */
    public static @Nullable Object member(@Nullable Object content, String name, Text spelled) {
        if (content instanceof RawJson raw && raw != ABSENT && raw.parsed == null && raw.searches++ < MOST_SEARCHES) {
            RawJson found = JsonSlices.member(raw.json, spelled);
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
            parsed = JsonSlices.value(json.bytes(), json.offset(), json.offset() + json.length());
        }
        return parsed;
    }
}

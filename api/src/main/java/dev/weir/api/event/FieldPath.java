package dev.weir.api.event;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.value.Conversions;
import dev.weir.api.value.RawJson;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The path to a value in a record: a top-level field, followed by member names and array positions, which count from 0.
 *
 * @param steps the steps after the root, each a {@link String} for a member or an {@link Integer} for an array position
 */
public record FieldPath(String root, List<Object> steps) implements Serializable {
    private static final Pattern STEP = Pattern.compile("\\.([^.\\[]+)|\\[([0-9]{1,9})]");

    public FieldPath {
        steps = List.copyOf(steps);
    }

    /** The path of the top-level field with exactly this name. */
    public static FieldPath of(String name) {
        return new FieldPath(name, List.of());
    }

    /** Reads {@code a.b[0]}. A text that is no such path is taken for a field's name. */
    public static FieldPath parse(String text) {
        int position = 0;
        while (position < text.length() && text.charAt(position) != '.' && text.charAt(position) != '[') {
            position++;
        }
        if (position == 0 || position == text.length()) {
            return of(text);
        }
        String root = text.substring(0, position);
        List<Object> steps = new ArrayList<>();
        for (Matcher step = STEP.matcher(text); position < text.length(); position = step.end()) {
            if (!step.region(position, text.length()).lookingAt() || steps.size() == Limits.NESTING) {
                return of(text);
            }
            steps.add(step.group(1) != null ? step.group(1) : Integer.valueOf(step.group(2)));
        }
        return new FieldPath(root, steps);
    }

    public boolean isTopLevel() {
        return steps.isEmpty();
    }

    /** The last name on the path. */
    public String leaf() {
        String leaf = root;
        for (Object step : steps) {
            leaf = step instanceof String name ? name : leaf;
        }
        return leaf;
    }

    /** Follows the steps from the root's value. The result is null where they lead nowhere. */
    public @Nullable Object within(@Nullable Object rootValue) {
        Object value = rootValue;
        for (int i = 0; i < steps.size(); i++) {
            value = child(value, steps.get(i));
        }
        return value;
    }

    /**
     * Returns a copy of the root field's value in which this path holds the given value. Missing parent records are created.
     *
     * @throws BadRecordException if a step meets a value that is not the record or array it needs, or a position past an array's end
     */
    public @Nullable Object replace(@Nullable Object rootValue, @Nullable Object value) {
        return replace(rootValue, 0, value);
    }

    private @Nullable Object replace(@Nullable Object parent, int depth, @Nullable Object value) {
        if (depth == steps.size()) {
            return value;
        }
        Object step = steps.get(depth);
        Object changed = replace(child(parent, step), depth + 1, value);
        if (step instanceof String && (parent == null || parent instanceof Map)) {
            Map<Object, @Nullable Object> members = new LinkedHashMap<>(parent == null ? Map.of() : (Map<?, ?>) parent);
            members.put(step, changed);
            return members;
        } else if (step instanceof Integer index && parent instanceof List<?> list && index < list.size()) {
            List<@Nullable Object> elements = new ArrayList<>(list);
            elements.set(index, changed);
            return elements;
        }
        throw new BadRecordException("path", "cannot set " + this + " in " + Conversions.INSTANCE.describe(parent));
    }

    /**
     * Given the content of the root field's slot, returns that content without the value at this path. The argument is not changed. For a
     * top-level path the result is {@link RawJson#ABSENT}.
     */
    public @Nullable Object removeFrom(@Nullable Object slotContent) {
        if (isTopLevel()) {
            return RawJson.ABSENT;
        }
        Object rootValue = RawJson.resolve(slotContent);
        FieldPath parentPath = new FieldPath(root, steps.subList(0, steps.size() - 1));
        Object parent = parentPath.within(rootValue);
        Object last = steps.get(steps.size() - 1);
        if (parent instanceof Map<?, ?> map && map.containsKey(last)) {
            Map<Object, @Nullable Object> members = new LinkedHashMap<>(map);
            members.remove(last);
            return parentPath.replace(rootValue, members);
        } else if (parent instanceof List<?> list && last instanceof Integer index && index < list.size()) {
            List<@Nullable Object> elements = new ArrayList<>(list);
            elements.remove(index.intValue());
            return parentPath.replace(rootValue, elements);
        }
        return slotContent;
    }

    private static @Nullable Object child(@Nullable Object parent, Object step) {
        if (parent instanceof Map<?, ?> members) {
            return members.get(step);
        }
        return parent instanceof List<?> list && step instanceof Integer i && i < list.size() ? list.get(i) : null;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(root);
        steps.forEach(step -> text.append(step instanceof String ? "." + step : "[" + step + "]"));
        return text.toString();
    }
}

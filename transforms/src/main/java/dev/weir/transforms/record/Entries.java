package dev.weir.transforms.record;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Operation;
import dev.weir.expressions.function.ArrayFunction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes an array of records, each with a {@code key} and a {@code value}, from a map's entries or from an array's elements and their places from 1. */
public record Entries(Type type) implements Operation {

    public static final String KEY = "key";
    public static final String VALUE = "value";

    /** Whether a type is known to have keys. A value of type {@code any} is taken for an array, since a lone object there is likely to stand for one. */
    public static boolean hasKeys(Type type) {
        return type.is(Type.Kind.MAP) || type.is(Type.Kind.RECORD);
    }

    public static Typed of(Typed collection) {
        Type entry = Type.record(Schema.of(
                new Field(KEY, hasKeys(collection.type()) ? Type.STRING : Type.LONG),
                new Field(VALUE, ArrayFunction.elementOf(collection.type()))));
        return new Typed(new Call(new Entries(Type.array(entry)), List.of(collection.node())));
    }

    @Override
    public boolean canFail(List<Node> operands) {
        return false;
    }

    @Override
    public @Nullable Object apply(@Nullable Object[] arguments) {
        List<Object> entries = new ArrayList<>();
        if (arguments[0] instanceof Map<?, ?> members) {
            members.forEach((key, value) -> entries.add(entry(Text.of(key.toString()), value)));
        } else if (arguments[0] instanceof List<?> elements) {
            elements.forEach(element -> entries.add(entry(entries.size() + 1L, element)));
        }
        return entries;
    }

    private static Object entry(Object key, @Nullable Object value) {
        Map<String, @Nullable Object> entry = new LinkedHashMap<>();
        entry.put(KEY, key);
        entry.put(VALUE, value);
        return entry;
    }
}

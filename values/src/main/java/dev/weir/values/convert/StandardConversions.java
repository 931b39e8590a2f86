package dev.weir.values.convert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.value.Conversions;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import org.jspecify.annotations.Nullable;

/** Gives the API's events the conversions of this package. It is found with {@link java.util.ServiceLoader}. */
public final class StandardConversions implements Conversions {
    @Override
    public @Nullable Object fromJava(@Nullable Object object) {
        return JavaValues.fromJava(object);
    }

    @Override
    public <T> @Nullable T toJava(@Nullable Object value, Class<T> type) {
        return JavaValues.toJava(value, type);
    }

    @Override
    public JsonNode toJsonNode(@Nullable Object value) {
        return JavaValues.toJsonNode(value);
    }

    @Override
    public Text toJson(@Nullable Object value) {
        return JsonWriter.toText(value);
    }

    @Override
    public String describe(@Nullable Object value) {
        return Values.describe(value);
    }

    @Override
    public @Nullable Object parse(Text json) {
        return JsonSlices.value(json.bytes(), json.offset(), json.offset() + json.length());
    }

    @Override
    public @Nullable RawJson member(Text json, Text name) {
        return JsonSlices.member(json, name);
    }
}

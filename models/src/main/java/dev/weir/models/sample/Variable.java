package dev.weir.models.sample;

import dev.weir.api.event.FieldRef;
import dev.weir.api.schema.Type;
import java.io.Serializable;

/**
 * A feature or a target of a model.
 *
 * @param name what the model calls it
 * @param type what its values are converted to: {@code double} for a number, and otherwise the type of its categories
 */
public record Variable(String name, FieldRef field, Type type) implements Serializable {
    public boolean isCategory() {
        return !type.is(Type.Kind.DOUBLE);
    }

    /** Whether a text can be a name or a category. XML has no way to write most control characters. */
    public static boolean fitsInXml(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= 0xFFFE || (c < ' ' && c != '\t' && c != '\n' && c != '\r')) {
                return false;
            }
        }
        return true;
    }
}

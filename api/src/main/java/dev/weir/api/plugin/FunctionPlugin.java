package dev.weir.api.plugin;

import dev.weir.api.schema.Type;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function for expressions and queries, found with {@link java.util.ServiceLoader}. The same arguments must always give the same
 * result, since Weir may call it once for many records. It reaches the tasks by Java serialisation.
 */
public interface FunctionPlugin extends Serializable {

    /** Returns the name by which users call the function, in lower case. A built-in function of the same name takes precedence. */
    String name();

    /** Returns a sentence or two for users that describe the function's result. */
    String doc();

    /** The type of each argument. Numbers are converted to it, and {@link Type#ANY} takes every value. */
    List<Type> parameters();

    /** The type of the values that the function returns. */
    Type result();

    /**
     * Computes the result, which may be null. It is not called if an argument is null, and the result is then null. Values are of the
     * classes that {@link dev.weir.api.event.Event#get} and {@code put} use, such as {@link String} and {@link Long}.
     *
     * @throws IllegalArgumentException with a message for the user, to reject the record
     */
    @Nullable
    Object apply(List<Object> arguments);
}

package dev.weir.api.plugin;

import java.io.IOException;
import java.lang.reflect.ParameterizedType;

/**
 * A stage type, found with {@link java.util.ServiceLoader}.
 *
 * <p>Its configuration is one record, from which validation and the reference are generated. A component {@code orderBy}
 * is the property {@code order-by}, carries a {@link Property}, and is one of: {@code String}, {@link Name}, {@link
 * Expression}, {@code long} (which is never negative), {@code double}, {@code boolean}, {@link java.time.Duration}, an enum, another such record, {@link dev.weir.api.schema.Type}, or an {@code Optional}, a
 * {@code List} or a {@code Map} of those.
 *
 * @param <C> the configuration, whose {@link Stage} annotation names and describes the stage type
 */
public interface Plugin<C extends Record> {
    /**
     * Returns the configuration record class. The default finds {@code C} by reflection, which works only if the plugin's own class
     * directly implements this interface or a subinterface. Otherwise override this method.
     */
    @SuppressWarnings("unchecked")
    default Class<C> configuration() {
        for (java.lang.reflect.Type implemented : getClass().getGenericInterfaces()) {
            if (implemented instanceof ParameterizedType plugin
                    && Plugin.class.isAssignableFrom((Class<?>) plugin.getRawType())) {
                return (Class<C>) plugin.getActualTypeArguments()[0];
            }
        }
        throw new IllegalStateException(getClass() + " must implement Plugin itself, or override configuration()");
    }

    /**
     * Plans one stage. It moves no data, and may be called more than once in a run. Report each problem to the context
     * and go on, so that the user sees them all, or throw a {@link dev.weir.api.UserException}.
     */
    StagePlan plan(C configuration, StageContext context) throws IOException;
}

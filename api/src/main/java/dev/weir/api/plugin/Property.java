package dev.weir.api.plugin;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes a component of a configuration record. The property is required unless it is an {@code Optional}, has a {@link #fallback}, or
 * is marked {@link #mayBeEmpty}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Property {
    /** What the property means. */
    String value();

    /** The default value of a single-valued property, as a user would write it. The empty string means that there is no default. */
    String fallback() default "";

    /** Whether a list or a map may be empty or left out. */
    boolean mayBeEmpty() default false;

    /** Whether a map may be written as a list, in which each entry stands for both key and value. */
    boolean mayBeList() default false;

    /** Whether it is a password or the like, which the catalog must not hold. */
    boolean secret() default false;

    /** What the property gives access to outside the pipeline, which decides who may set it. */
    Reach reach() default Reach.NOTHING;

    /** The kinds of resource outside the pipeline that a property can give access to. */
    enum Reach {
        NOTHING,
        /** The property is a path. In a pipeline that is not the administrator's, it must lie in the namespace's folders. */
        FILES,
        /**
         * The property is the path of a file on the driver's disk that defines part of the pipeline's logic, such as a script or a model.
         * Only the administrator may set it. A deployed pipeline carries a copy of the file, and the plugin is then given the copy's path.
         */
        LOCAL_FILE,
        /** The property is code, a class name or an address, which only the administrator or a named connection may set. */
        ANYTHING
    }
}

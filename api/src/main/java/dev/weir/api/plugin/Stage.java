package dev.weir.api.plugin;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names and describes a stage type, on its configuration record. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Stage {
    /** What users write after {@code type:}. */
    String type();

    /** What the stage does. The first sentence serves as a summary. */
    String doc();

    /** The stage's properties, as YAML. */
    String example();

    Inputs inputs() default Inputs.ONE;

    /** How many inputs {@code from} names. */
    enum Inputs {
        NONE,
        ONE,
        TWO,
        MANY,
        /** The stage takes any number of inputs. Without {@code from} it reads the stage above it, if there is one. */
        ANY,
        /** The type is used in the {@code after} list rather than as a stage, and plans an {@link dev.weir.api.io.Action}. */
        ACTION
    }
}

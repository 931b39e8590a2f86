package dev.weir.api;

/** Collects what a preview shows. */
@FunctionalInterface
public interface PreviewEmitter {
    /** The property name for the records that a stage received. The key is the stage's name. */
    String INPUT = "inputData";

    /** The property name for the records that a stage emitted. */
    String OUTPUT = "outputData";

    /** The property name for the port of each record under {@link #OUTPUT}, in the same order. It is used for stages with side outputs. */
    String PORTS = "outputPorts";

    /** The property name for the records that a stage rejected. */
    String ERRORS = "errorData";

    /** Appends a value, as it is at this moment, to the list kept under the key and the property name. */
    void emit(String key, String propertyName, Object propertyValue);
}

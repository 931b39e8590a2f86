package dev.weir.api;

import org.jspecify.annotations.Nullable;

/**
 * An error that the user can fix, as opposed to a bug. It ends the run. Its message says what is wrong, where, and what to do, and is shown
 * without a stack trace.
 */
public final class UserException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean lack;

    public UserException(String message) {
        this(message, null, false);
    }

    public UserException(String message, Throwable cause) {
        this(message, cause, false);
    }

    private UserException(String message, @Nullable Throwable cause, boolean lack) {
        super(message, cause);
        this.lack = lack;
    }

    /**
     * Creates an exception for something that the pipeline needs but that is missing at the moment, such as tonight's input file. The
     * pipeline itself may be correct, so this kind of error does not prevent deploying it.
     */
    public static UserException lacking(String message) {
        return new UserException(message, null, true);
    }

    public static UserException lacking(String message, Throwable cause) {
        return new UserException(message, cause, true);
    }

    public boolean isLack() {
        return lack;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}

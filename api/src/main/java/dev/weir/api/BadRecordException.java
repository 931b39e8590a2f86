package dev.weir.api;

/** Thrown by a stage to reject the record that it is processing. It has no stack trace, since a dirty input may cause millions of them. */
public final class BadRecordException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String code;

    /** The code and the message are copied into the {@link InvalidEntry} that reports the rejected record. */
    public BadRecordException(String code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    public String code() {
        return code;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }

    /** Returns a copy of this exception whose message also names the field that held the bad value. */
    public BadRecordException inField(String field) {
        return new BadRecordException(code, reason() + " (field \"" + field + "\")");
    }

    public <T> InvalidEntry<T> rejecting(T record) {
        return new InvalidEntry<>(code, reason(), record);
    }
}

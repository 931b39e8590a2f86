package dev.weir.service.request;

/** A request that is well formed, and that cannot be met as things stand. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Kind kind;

    /** The reason for a refusal. */
    public enum Kind {
        /** The caller does not have permission. */
        FORBIDDEN,
        /** The request conflicts with the current state, as when a name is already taken. */
        CONFLICT,
        /** The resource has changed since the caller read it. */
        STALE,
        /** The request exceeds a size limit. */
        TOO_LARGE
    }

    public Refusal(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public static Refusal conflict(String message) {
        return new Refusal(Kind.CONFLICT, message);
    }

    public Kind kind() {
        return kind;
    }
}

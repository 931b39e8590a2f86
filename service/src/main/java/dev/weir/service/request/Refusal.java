package dev.weir.service.request;

/** A request that is well formed, and that cannot be met as things stand. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Kind kind;

    /** Why not. */
    public enum Kind {
        /** The caller may not. */
        FORBIDDEN,
        /** Something else is in the way. */
        CONFLICT,
        /** What the caller has seen has changed since. */
        STALE,
        /** It is past a limit on size. */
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

package dev.weir.server;

/** A request that gets an error for an answer. */
final class HttpException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    HttpException(int status, String message) {
        super(message);
        this.status = status;
    }

    Reply reply() {
        return Reply.error(status, String.valueOf(getMessage()));
    }
}

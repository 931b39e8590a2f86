package dev.weir.connectors.typed;

/** Says why Weir cannot read a valid file, so that the file is not reported as damaged. The message is shown after the file's name. */
public final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unsupported(String reason) {
        super(reason);
    }
}

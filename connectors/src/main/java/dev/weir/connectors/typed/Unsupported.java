package dev.weir.connectors.typed;

/** Says why Weir cannot read a file that is sound, so that nobody takes it for damaged. The message follows the file's name. */
public final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unsupported(String reason) {
        super(reason);
    }
}

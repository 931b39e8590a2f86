package dev.weir.etl.jar;

/** Words for the error of a plugin that uses a class or a method which this Weir lacks. */
public final class LinkageErrors {
    private LinkageErrors() {}

    /** Returns advice, with a space before it, if the failure is such an error. Otherwise returns the empty text. */
    public static String advice(Throwable failure) {
        return failure instanceof LinkageError
                        && String.valueOf(failure.getMessage())
                                .replace('/', '.')
                                .contains("dev.weir.")
                ? " The plugin may have been built for another version of Weir. Build it again, and see CHANGELOG.md for the classes that have moved."
                : "";
    }
}

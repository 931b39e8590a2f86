package dev.weir.lake.table;

import dev.weir.api.UserException;
import dev.weir.api.io.CommitConflictException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Turns the exceptions of a table format's library, which may be of any kind, into messages for the user. */
public final class Failures {
    private Failures() {}

    /** Work that calls a table format's library. */
    public interface Call<T> {
        T call() throws IOException;
    }

    /** @param doing the words that follow "cannot" in the message of a failure, such as "read the table t" */
    public static <T> T during(String doing, Call<T> call) throws IOException {
        try {
            return call.call();
        } catch (CommitConflictException | InterruptedIOException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            UserException own = ExceptionUtils.throwableOfType(e, UserException.class);
            throw own != null ? own : UserException.lacking("cannot " + doing + ": " + reasonOf(e), e);
        }
    }

    /** The first line of the message, with that of its root cause if that says more. */
    public static String reasonOf(Throwable failure) {
        String outer = firstLine(failure);
        String root = firstLine(ExceptionUtils.getRootCause(failure));
        return (outer.contains(root) ? outer : outer + ": " + root).replaceFirst("\\.?$", ".");
    }

    private static String firstLine(Throwable failure) {
        return Objects.toString(failure.getMessage(), failure.getClass().getSimpleName())
                .lines()
                .findFirst()
                .orElse("");
    }
}

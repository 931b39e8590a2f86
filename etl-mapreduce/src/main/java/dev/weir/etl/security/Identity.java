package dev.weir.etl.security;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * The user as whom some work is done. The cluster must let the process's own user impersonate that user. Impersonation has no effect on a
 * local disk.
 *
 * @param user the user's name, or an empty string for the process's own user
 */
public record Identity(String user) {
    /** The configuration property that names the user. */
    public static final String RUN_AS = "weir.run-as";

    public static final Identity OWN = new Identity("");

    /** The regular expression for a valid user name. It excludes {@code $}, which Hadoop would expand. */
    public static final String NAME = "[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@/-]{0,255}";

    /** Work that is done as a user, and returns a result. */
    public interface Work<T extends @Nullable Object> {
        T run() throws IOException;
    }

    public static Identity of(Configuration configuration) {
        return new Identity(configuration.getTrimmed(RUN_AS, ""));
    }

    /**
     * Runs the work as this user. The result must not hold a {@link FileSystem}, since an impersonated user's file systems are closed
     * afterwards.
     */
    public <T extends @Nullable Object> T run(Work<T> work) throws IOException {
        UserGroupInformation current = UserGroupInformation.getCurrentUser();
        UserGroupInformation own = UserGroupInformation.getLoginUser();
        // A thread inherits the user of the code that started it, so a pool's thread may still be acting as another
        // user.
        if (user.isEmpty() ? current.getRealUser() == null || current.equals(own) : is(current)) {
            return work.run();
        }
        boolean isProxy = !user.isEmpty() && !is(own);
        UserGroupInformation acting = isProxy ? UserGroupInformation.createProxyUser(user, own) : own;
        try (Closeable unused = isProxy ? () -> FileSystem.closeAllForUGI(acting) : () -> {}) {
            return acting.doAs((PrivilegedExceptionAction<T>) work::run);
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while acting as " + acting.getUserName());
        }
    }

    private boolean is(UserGroupInformation other) {
        return user.equals(other.getUserName()) || user.equals(other.getShortUserName());
    }
}

package dev.weir.api.io;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;

/**
 * An operator whose tasks use a service secured by Kerberos. A task has no Kerberos ticket, so the driver gets a delegation token for it.
 */
public interface Authenticated {
    /**
     * Adds the delegation tokens that the tasks need. It is called in the driver, as the run's user, before each job on a secure cluster.
     * The engine already gets the tokens for the files of a {@link Source}.
     */
    void addTokens(Credentials credentials, Configuration configuration) throws IOException;
}

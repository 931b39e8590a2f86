package dev.weir.etl.security;

import dev.weir.api.UserException;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;

/** Logs a process in: with a keytab if one is named, and else as Hadoop does, from the ticket cache or a file of tokens. */
public final class Kerberos {
    public static final String PRINCIPAL = "weir.kerberos.principal";
    public static final String KEYTAB = "weir.kerberos.keytab";

    private static final String AUTHENTICATION = CommonConfigurationKeysPublic.HADOOP_SECURITY_AUTHENTICATION;

    private Kerberos() {}

    /**
     * @param warnings receives a warning if the cluster needs Kerberos and the process has neither a ticket nor tokens
     * @throws UserException if the keytab's settings are inconsistent, or the login fails
     */
    public static void logIn(Configuration configuration, Consumer<String> warnings) {
        String principal = configuration.getTrimmed(PRINCIPAL, "");
        String keytab = configuration.getTrimmed(KEYTAB, "");
        boolean secure = configuration.getTrimmed(AUTHENTICATION, "").equalsIgnoreCase("kerberos");
        if (principal.isEmpty() != keytab.isEmpty() || (!keytab.isEmpty() && !secure)) {
            throw new UserException(PRINCIPAL + " and " + KEYTAB + " come together, and need a cluster whose "
                    + AUTHENTICATION + " is kerberos.");
        } else if (!secure) {
            return;
        }
        configuration.setBoolean(CommonConfigurationKeysPublic.HADOOP_KERBEROS_KEYTAB_LOGIN_AUTORENEWAL_ENABLED, true);
        UserGroupInformation.setConfiguration(configuration);
        try {
            if (!keytab.isEmpty()) {
                UserGroupInformation.loginUserFromKeytab(
                        SecurityUtil.getServerPrincipal(principal, (String) null), keytab);
            } else if (!hasTicket()
                    && UserGroupInformation.getLoginUser().getTokens().isEmpty()) {
                warnings.accept("The cluster needs Kerberos, and there is no ticket. Run kinit, or set " + PRINCIPAL
                        + " and " + KEYTAB + ".");
            }
        } catch (IOException e) {
            throw new UserException(
                    "Cannot log in to Kerberos: "
                            + String.valueOf(e.getMessage()).strip(),
                    e);
        }
    }

    /** Whether the process has a Kerberos ticket. Without a ticket, it has only the tokens that it was given, and can get no others. */
    public static boolean hasTicket() throws IOException {
        return UserGroupInformation.getLoginUser().hasKerberosCredentials();
    }
}

package dev.weir.lake.hive;

import dev.weir.lake.table.Failures;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf.ConfVars;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.thrift.TException;

/** A Hive metastore. Each call connects anew, so nothing is held open while jobs run. */
public final class Metastore {
    private final String uri;
    private final Configuration configuration;

    /** Work that uses an open metastore client. */
    interface Call<T> {
        T with(IMetaStoreClient client) throws TException, IOException;
    }

    /** @param site the configuration with Hive's settings, from {@link HiveSite#addedTo} */
    public Metastore(String uri, Configuration site) {
        this.uri = uri;
        this.configuration = new Configuration(site);
        set(ConfVars.THRIFT_URIS, uri);
    }

    /** Sets a property under both of its names. Iceberg's catalog reads Hive's older names, and the client prefers the newer ones. */
    private void set(ConfVars property, String value) {
        configuration.set(property.getVarname(), value);
        configuration.set(property.getHiveName(), value);
    }

    public String uri() {
        return uri;
    }

    /**
     * Returns the configuration with which a client connects as the current user. An impersonated user has no Kerberos ticket, so the
     * process's own user gets a delegation token for them.
     */
    public Configuration login() throws IOException {
        UserGroupInformation user = UserGroupInformation.getCurrentUser();
        if (user.getRealUser() == null || !MetastoreConf.getBoolVar(configuration, ConfVars.USE_THRIFT_SASL)) {
            return configuration;
        }
        org.apache.hadoop.io.Text service = new org.apache.hadoop.io.Text("weir " + uri);
        if (user.getCredentials().getToken(service) == null) {
            Token<?> token = new Token<>();
            try {
                token.decodeFromUrlString(user.getRealUser().doAs((PrivilegedExceptionAction<String>)
                        () -> connected(client -> client.getDelegationToken(
                                user.getShortUserName(), user.getRealUser().getShortUserName()))));
            } catch (InterruptedException e) {
                throw new InterruptedIOException("The run was interrupted");
            }
            token.setService(service);
            user.addToken(service, token);
        }
        set(ConfVars.TOKEN_SIGNATURE, service.toString());
        return configuration;
    }

    private <T> T connected(Call<T> call) throws IOException {
        try (HiveMetaStoreClient client = new HiveMetaStoreClient(configuration)) {
            return call.with(client);
        } catch (TException e) {
            throw new IOException(
                    String.valueOf(e.getMessage())
                            .lines()
                            .findFirst()
                            .orElse("")
                            .replaceFirst(" Most recent failure: [\\w.]+: ", " "),
                    e);
        }
    }

    <T> T call(Call<T> call) throws IOException {
        return Failures.during("use the metastore at " + uri, () -> {
            Configuration unused = login();
            return connected(call);
        });
    }

    public Optional<Table> find(TableName name) throws IOException {
        return call(client -> find(name, client));
    }

    static Optional<Table> find(TableName name, IMetaStoreClient client) throws TException {
        try {
            return Optional.of(client.getTable(name.database(), name.table()));
        } catch (NoSuchObjectException e) {
            return Optional.empty();
        }
    }

    /** Connects to the metastore, and returns a description of it. */
    public String test() throws IOException {
        return call(
                client -> "A Hive metastore with " + client.getAllDatabases().size() + " databases");
    }
}

package dev.weir.lake.stage;

import dev.weir.api.UserException;
import dev.weir.api.io.ConnectionType;
import dev.weir.api.plugin.Property;
import dev.weir.lake.hive.HiveSite;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** What a named connection of the type {@code metastore} holds. */
public record CatalogLogin(
        @Property(CatalogLogin.METASTORE) Optional<String> metastore,
        @Property(CatalogLogin.WAREHOUSE) Optional<String> warehouse,
        @Property(value = CatalogLogin.TOKEN, secret = true) Optional<String> token,

        @Property(value = CatalogLogin.CREDENTIAL, secret = true)
        Optional<String> credential) {
    static final String METASTORE =
            "`thrift://HOST:PORT` for a Hive metastore, or `http(s)://…` for an Iceberg REST catalog. By default, the one in `hive-site.xml`.";
    static final String WAREHOUSE = "REST: the catalog's name for the warehouse.";
    static final String TOKEN = "REST: a bearer token, best given as `${secret:NAME}`.";
    static final String CREDENTIAL = "REST: `CLIENT:SECRET` for OAuth, best given as `${secret:NAME}`.";
    static final ConnectionType<CatalogLogin> CONNECTION = new ConnectionType<>(
            "metastore", CatalogLogin.class, (login, configuration) -> TableFinder.test(login, configuration));

    /** The address that is given, or else the cluster's own. */
    String uri(Configuration configuration) {
        String uri = metastore
                .or(() -> HiveSite.metastoreIn(HiveSite.addedTo(configuration)))
                .orElseThrow(
                        () -> new UserException(
                                "needs a `metastore` or a `connection` to find a table by its name, since no hive-site.xml names one."));
        if (!uri.matches("(thrift|https?)://[^/@\\s]+(/\\S*)?|thrift://[^/@\\s]+(, ?thrift://[^/@\\s]+)+")) {
            throw new UserException(
                    "needs a `metastore` such as thrift://hive:9083 or https://catalog/api, with no user in it.");
        }
        return uri;
    }

    Map<String, String> restProperties(String uri) {
        Map<String, String> properties = new HashMap<>(Map.of("uri", uri));
        warehouse.ifPresent(value -> properties.put("warehouse", value));
        token.ifPresent(value -> properties.put("token", value));
        credential.ifPresent(value -> properties.put("credential", value));
        return properties;
    }
}

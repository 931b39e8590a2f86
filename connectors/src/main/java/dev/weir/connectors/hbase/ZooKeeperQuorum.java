package dev.weir.connectors.hbase;

import dev.weir.api.UserException;
import dev.weir.api.io.ConnectionType;
import dev.weir.api.plugin.Property;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/**
 * The ZooKeeper quorum through which an HBase cluster is found.
 *
 * @param address the quorum as {@code host1,host2:2181/hbase}, or empty to use the one in the Hadoop configuration
 */
record ZooKeeperQuorum(String address) implements Serializable {
    static final String ADDRESS = "HBase's ZooKeeper, as `host1,host2:2181/hbase`.";
    static final String OF_STAGE = ADDRESS + " If left out, `hbase-site.xml` or `hbase.*` properties name it.";
    static final ConnectionType<Named> CONNECTION = new ConnectionType<>("hbase", Named.class, ZooKeeperQuorum::test);

    private static final Pattern FORM = Pattern.compile("([^/]+?)(?::([0-9]{1,5}))?(/.*)?");

    /** Lower retry counts. With HBase's defaults a client retries for many minutes, which looks like a hang. */
    private static final Map<String, String> PATIENCE =
            Map.of("hbase.client.retries.number", "7", "zookeeper.recovery.retry", "1");

    /** The properties of a named HBase connection. */
    record Named(@Property(ADDRESS) String zookeeper) {}

    private static String test(Named named, Configuration configuration) throws IOException {
        try (Connection connection = new ZooKeeperQuorum(named.zookeeper()).connect(configuration);
                Admin admin = connection.getAdmin()) {
            return "HBase " + admin.getClusterMetrics().getHBaseVersion();
        }
    }

    Configuration settings(Configuration given) {
        Configuration configuration = HBaseConfiguration.create(given);
        PATIENCE.forEach((key, value) -> {
            String[] sources = configuration.getPropertySources(key);
            if (given.get(key) == null && (sources == null || sources[0].contains("hbase-default"))) {
                configuration.set(key, value);
            }
        });
        Matcher parts = FORM.matcher(address);
        if (parts.matches()) {
            // These settings would override the given address and reach the configuration's own cluster.
            List.of(
                            "hbase.client.zookeeper.quorum",
                            "hbase.client.zookeeper.property.clientPort",
                            "hbase.client.registry.impl")
                    .forEach(configuration::unset);
            configuration.set("hbase.zookeeper.quorum", parts.group(1));
            configuration.set(
                    "hbase.zookeeper.property.clientPort", Objects.requireNonNullElse(parts.group(2), "2181"));
            configuration.set("zookeeper.znode.parent", Objects.requireNonNullElse(parts.group(3), "/hbase"));
        } else if (!address.isEmpty()) {
            throw new UserException("needs its zookeeper as host1,host2:2181/hbase.");
        }
        return configuration;
    }

    Connection connect(Configuration given) throws IOException {
        return ConnectionFactory.createConnection(settings(given));
    }
}

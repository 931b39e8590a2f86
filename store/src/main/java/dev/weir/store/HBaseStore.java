package dev.weir.store;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.token.ClientTokenUtil;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A store in which each table is an HBase table whose name starts with a prefix.
 *
 * @param properties the HBase and ZooKeeper settings, which are kept here because a task's configuration may lack them
 */
record HBaseStore(String prefix, Map<String, String> properties) implements Store {
    /** The configuration key of the table name prefix. A prefix with a colon puts the tables in that HBase namespace, which must exist. */
    private static final String PREFIX = "weir.hbase.prefix";

    private static final String OWN_KEYS = "^(hbase|zookeeper)\\.";
    private static final String FORMAT_KEY = "weir.format";
    private static final String FORMAT = "1";

    /** Shorter retries and timeouts than HBase's defaults, which keep trying for many minutes and look like a hang to a user. */
    private static final Map<String, String> PATIENCE = Map.of(
            "hbase.client.retries.number",
            "7",
            "zookeeper.recovery.retry",
            "1",
            "hbase.client.operation.timeout",
            "60000");

    static HBaseStore of(Configuration given) {
        Configuration site = new Configuration(false);
        site.setClassLoader(given.getClassLoader());
        site.addResource("hbase-site.xml");
        Map<String, String> properties = new TreeMap<>(PATIENCE);
        for (Configuration source : List.of(site, given)) {
            properties.putAll(source.getValByRegex(OWN_KEYS));
        }
        return new HBaseStore(given.get(PREFIX, "weir_"), properties);
    }

    /**
     * Returns the given configuration with its HBase settings replaced by this store's, so that a pipeline's settings cannot redirect the
     * store to another cluster.
     */
    private Configuration settings(Configuration given) {
        Configuration hadoop = new Configuration(given);
        given.getValByRegex(OWN_KEYS).keySet().forEach(hadoop::unset);
        Configuration configuration = HBaseConfiguration.create(hadoop);
        properties.forEach(configuration::set);
        return configuration;
    }

    @Override
    public Table attach(TableSpec spec, Configuration given) throws IOException {
        return new HBaseTable(
                ConnectionFactory.createConnection(settings(given)),
                TableName.valueOf(prefix + spec.name()),
                spec.expiry());
    }

    @Override
    public List<Table> open(List<TableSpec> specs, Configuration given) throws IOException {
        Configuration configuration = settings(given);
        String name = prefix + specs.get(0).name();
        // Connect as the process's login user, even if this thread is acting for another user.
        Connection connection =
                ConnectionFactory.createConnection(configuration, User.create(UserGroupInformation.getLoginUser()));
        try (Admin admin = connection.getAdmin()) {
            List<Table> tables = new ArrayList<>();
            for (TableSpec spec : specs) {
                name = prefix + spec.name();
                prepare(admin, TableName.valueOf(name), spec);
                tables.add(new HBaseTable(connection, TableName.valueOf(name), spec.expiry()));
            }
            return tables;
        } catch (IOException | RuntimeException e) {
            connection.close();
            throw new IOException(
                    "Cannot open the HBase table " + name + " through " + configuration.get("hbase.zookeeper.quorum")
                            + ": "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
                    e);
        }
    }

    private static void prepare(Admin admin, TableName name, TableSpec spec) throws IOException {
        // A cell's TTL is exact to the millisecond. The column family's TTL lets HBase drop whole files, and is an
        // upper limit on the
        // cell's.
        int seconds = spec.expiry().isZero()
                ? Integer.MAX_VALUE
                : (int) Math.min(Integer.MAX_VALUE, spec.expiry().toSeconds() + 1);
        ColumnFamilyDescriptorBuilder family =
                ColumnFamilyDescriptorBuilder.newBuilder(HBaseTable.FAMILY).setTimeToLive(seconds);
        if (!admin.tableExists(name)) {
            TableDescriptor table = TableDescriptorBuilder.newBuilder(name)
                    .setColumnFamily(family.build())
                    .setValue(FORMAT_KEY, FORMAT)
                    .build();
            try {
                admin.createTable(
                        table,
                        spec.hexKeys()
                                ? "2468ace"
                                        .chars()
                                        .mapToObj(digit -> new byte[] {(byte) digit})
                                        .toArray(byte[][]::new)
                                : null);
            } catch (TableExistsException e) {
                // Another process made it just now. Requests wait until its regions are open.
            }
        }
        TableDescriptor table = admin.getDescriptor(name);
        if (!FORMAT.equals(table.getValue(FORMAT_KEY))) {
            throw new IOException("it is not a table of this version of Weir. Set " + PREFIX + " to use other names");
        } else if (table.getColumnFamily(HBaseTable.FAMILY).getTimeToLive() < seconds) {
            admin.modifyColumnFamily(
                    name,
                    ColumnFamilyDescriptorBuilder.newBuilder(table.getColumnFamily(HBaseTable.FAMILY))
                            .setTimeToLive(seconds)
                            .build());
        }
    }

    @Override
    public void addTokens(Credentials credentials, Configuration given) throws IOException {
        if (!User.isHBaseSecurityEnabled(settings(given))) {
            return;
        }
        try (Connection connection = ConnectionFactory.createConnection(settings(given))) {
            // HBase stores a token in a user's credentials. A throwaway user keeps it away from the process's own user,
            // which would go on
            // using the token after it expired.
            User holder = User.create(UserGroupInformation.createRemoteUser("weir"));
            ClientTokenUtil.obtainAndCacheToken(connection, holder);
            credentials.addAll(holder.getUGI().getCredentials());
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while HBase issued a token");
        }
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public String address() {
        return Stream.of("hbase.zookeeper.quorum", "zookeeper.znode.parent")
                .map(key -> properties.getOrDefault(key, ""))
                .collect(Collectors.joining(" ", "hbase ", " " + prefix));
    }
}

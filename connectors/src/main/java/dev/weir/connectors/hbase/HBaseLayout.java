package dev.weir.connectors.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Schema;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.TableDescriptor;

/**
 * Maps a record's fields to the row key and the columns of an HBase table.
 *
 * @param key the slot of the row's key
 * @param columns the column of each other slot
 */
record HBaseLayout(
        ZooKeeperQuorum ensemble,
        String table,
        Schema fields,
        int key,
        Map<Integer, Column> columns,
        Encoding encoding,
        ZoneId zone)
        implements Serializable {
    static final String TABLE = "The table.";
    static final String ENCODING =
            "How keys and cells hold values: as text, or numbers and booleans as HBase's `Bytes` writes them.";

    /** A family and a qualifier. */
    record Column(String family, String qualifier) implements Serializable {
        static Column parse(Name written, StageContext context) {
            String[] parts = written.text().split(":", 2);
            if (parts.length < 2 || parts[0].isEmpty()) {
                context.error(
                        written.location(), "needs a column as family:qualifier, and not \"" + written.text() + "\".");
            }
            return new Column(parts[0], parts[parts.length - 1]);
        }

        byte[] familyBytes() {
            return family.getBytes(UTF_8);
        }

        byte[] qualifierBytes() {
            return qualifier.getBytes(UTF_8);
        }

        @Override
        public String toString() {
            return family + ":" + qualifier;
        }
    }

    /** @throws UserException if the table cannot have that name */
    HBaseLayout {
        try {
            TableName.valueOf(table);
        } catch (IllegalArgumentException e) {
            throw new UserException("cannot use \"" + table + "\" as the name of an HBase table.", e);
        }
    }

    TableName name() {
        return TableName.valueOf(table);
    }

    Set<String> families() {
        return columns.values().stream().map(Column::family).collect(Collectors.toCollection(TreeSet::new));
    }

    Connection connect(Configuration configuration) throws IOException {
        return ensemble.connect(configuration);
    }

    /** @throws UserException if the table, or one of the families, is not there */
    void requireTable(Connection connection) throws IOException {
        try (Admin admin = connection.getAdmin()) {
            if (!admin.tableExists(name())) {
                throw UserException.lacking("finds no HBase table " + table + ". Make it first, with the families "
                        + String.join(", ", families()) + ".");
            }
            TableDescriptor found = admin.getDescriptor(name());
            if (found.getValue("weir.format") != null) {
                throw new UserException("cannot use " + table + ", which is a table of Weir's own store.");
            }
            for (String family : families()) {
                if (!found.hasColumnFamily(family.getBytes(UTF_8))) {
                    throw new UserException("finds no family \"" + family + "\" in the HBase table " + table + ".");
                }
            }
        }
    }

    static Dataset describe(
            ZooKeeperQuorum ensemble, String table, Map<String, Object> reader, Configuration configuration) {
        String quorum = ensemble.settings(configuration).get("hbase.zookeeper.quorum");
        return new Dataset(
                "table",
                "hbase://" + quorum + "/" + table,
                Map.of("format", "hbase"),
                Optional.of(new SourceDefinition("read-hbase", reader)));
    }
}

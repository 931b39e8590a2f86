package dev.weir.lake.iceberg;

import dev.weir.api.UserException;
import dev.weir.lake.table.Locations;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;

/**
 * A table in a Hive metastore or a REST catalog.
 *
 * @param catalog the name of the catalog's class
 */
public record CatalogHome(
        String name, String catalog, Map<String, String> properties, Configuration configuration, Locations.Guard guard)
        implements TableHome {
    /** @param configuration the metastore's configuration, with whatever its client needs to log in */
    public static CatalogHome inHive(String name, String uri, Configuration configuration, Locations.Guard guard) {
        return new CatalogHome(
                name,
                CatalogUtil.ICEBERG_CATALOG_HIVE,
                Map.of(CatalogProperties.URI, uri, CatalogProperties.CLIENT_POOL_CACHE_KEYS, "ugi"),
                configuration,
                guard);
    }

    /** @param properties the address as {@code uri}, and any of {@code warehouse}, {@code token} and {@code credential} */
    public static CatalogHome inRest(
            String name, Map<String, String> properties, Configuration configuration, Locations.Guard guard) {
        return new CatalogHome(name, CatalogUtil.ICEBERG_CATALOG_REST, properties, configuration, guard);
    }

    @Override
    public Session open() {
        Map<String, String> all = new HashMap<>(properties);
        all.put(CatalogProperties.FILE_IO_IMPL, TableFileIO.class.getName());
        all.put("rest-metrics-reporting-enabled", "false");
        Catalog open = CatalogUtil.loadCatalog(catalog, "weir", all, configuration);
        TableIdentifier identifier = TableIdentifier.parse(name);
        return new Session() {
            @Override
            public Optional<Table> load() throws IOException {
                try {
                    return Optional.of(guarded(open.loadTable(identifier)));
                } catch (NoSuchTableException e) {
                    return Optional.empty();
                }
            }

            @Override
            public Transaction create(Schema schema, PartitionSpec spec, Map<String, String> initial, String location)
                    throws IOException {
                Transaction creation = open.buildTable(identifier, schema)
                        .withPartitionSpec(spec)
                        .withProperties(initial)
                        .withLocation(location.isEmpty() ? null : location)
                        .createTransaction();
                guarded(creation.table());
                return creation;
            }

            @Override
            public void close() throws IOException {
                if (open instanceof Closeable closeable) {
                    closeable.close();
                }
            }
        };
    }

    private Table guarded(Table table) throws IOException {
        guard.check(Locations.path(table.location(), configuration));
        if (!(table.io() instanceof TableFileIO io)) {
            throw new UserException("cannot use the table " + name
                    + ": it is encrypted, or its catalog demands a way to its files that Weir lacks.");
        }
        io.guardWith(guard);
        return table;
    }

    /** Returns only the name, since the properties may hold a token. */
    @Override
    public String toString() {
        return name;
    }
}

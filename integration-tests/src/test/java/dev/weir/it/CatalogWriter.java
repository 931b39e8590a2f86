package dev.weir.it;

import dev.weir.metadata.Catalog;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.Metadata;
import dev.weir.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** A process that writes to one entity: the home, the namespace, its own name, then Hadoop properties. */
final class CatalogWriter {
    static final int WRITES = 25;

    private CatalogWriter() {}

    public static void main(String[] arguments) throws IOException {
        Configuration configuration = new Configuration();
        Stream.of(arguments).skip(3).forEach(pair -> configuration.set(pair.split("=")[0], pair.split("=")[1]));
        try (Catalog catalog =
                new Catalog(Store.of(configuration, Path.of(arguments[0])).open(Catalog.TABLES, configuration))) {
            for (int i = 0; i < WRITES; i++) {
                String own = arguments[2] + i;
                catalog.metadata()
                        .update(
                                EntityId.dataset(arguments[1], "shared"),
                                had -> had.with(new Metadata(Map.of("last", "by" + own), Set.of(own))));
            }
        }
    }
}

package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Programs;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class IcebergInRestCatalogTest extends IcebergContract {
    private static final AtomicInteger TABLES = new AtomicInteger();

    @Override
    TableFixture newTable(Workspace in) throws Exception {
        return new TableFixture(
                in,
                "table: sales.iceberg" + TABLES.incrementAndGet() + ", metastore: '" + RestCatalog.sharedUri() + "'",
                List.of());
    }

    @Test
    void aMetastoreThatIsNotThereIsNamed() throws IOException {
        for (String scheme : List.of("http", "thrift")) {
            String address = scheme + "://127.0.0.1:" + Programs.freePort();
            assertThat(workspace.refusal(
                            2,
                            "stages: [{type: read-table, table: a.b, metastore: '" + address
                                    + "'}, {type: write-file, path: ~/o.csv}]",
                            "-Dmetastore.connect.retries=1"))
                    .containsIgnoringCase("connection refused");
        }
    }
}

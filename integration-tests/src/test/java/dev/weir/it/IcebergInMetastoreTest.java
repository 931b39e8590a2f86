package dev.weir.it;

import dev.weir.fixtures.Workspace;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

class IcebergInMetastoreTest extends IcebergContract {
    private static final AtomicInteger TABLES = new AtomicInteger();

    @Override
    TableFixture newTable(Workspace in) throws Exception {
        return new TableFixture(
                in,
                "table: sales.iceberg" + TABLES.incrementAndGet() + ", metastore: '"
                        + HiveMetastore.shared().uri() + "'",
                List.of(HiveMetastore.NO_LOCKS));
    }
}

package dev.weir.it;

import dev.weir.metadata.LineageContract;
import dev.weir.metadata.SearchContract;
import java.util.Map;
import org.junit.jupiter.api.Nested;

/** The tests of the catalog's store that need HBase or a second process. They are one class, so that one process, with one HBase, runs them all. */
class CatalogContractTest {
    @Nested
    class SearchOnHBase extends SearchContract {
        SearchOnHBase() {
            super(HBase.properties("contract_"));
        }
    }

    @Nested
    class CrashOnSqlite extends CrashContract {
        CrashOnSqlite() {
            super(Map.of());
        }
    }

    @Nested
    class CrashOnHBase extends CrashContract {
        CrashOnHBase() {
            super(HBase.properties("contract_"));
        }
    }

    @Nested
    class LineageOnHBase extends LineageContract {
        LineageOnHBase() {
            super(HBase.properties("contract_"));
        }
    }
}

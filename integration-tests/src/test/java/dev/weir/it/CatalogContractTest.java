package dev.weir.it;

import java.util.Map;
import org.junit.jupiter.api.Nested;

/** The catalog's store, on both kinds of table. They are one class, so that one process, with one HBase, runs them all. */
class CatalogContractTest {
    @Nested
    class SearchOnSqlite extends SearchContract {
        SearchOnSqlite() {
            super(Map.of());
        }
    }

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
    class LineageOnSqlite extends LineageContract {
        LineageOnSqlite() {
            super(Map.of());
        }
    }

    @Nested
    class LineageOnHBase extends LineageContract {
        LineageOnHBase() {
            super(HBase.properties("contract_"));
        }
    }
}

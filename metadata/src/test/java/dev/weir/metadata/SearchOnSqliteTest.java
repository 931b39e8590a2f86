package dev.weir.metadata;

import java.util.Map;

class SearchOnSqliteTest extends SearchContract {
    SearchOnSqliteTest() {
        super(Map.of());
    }
}

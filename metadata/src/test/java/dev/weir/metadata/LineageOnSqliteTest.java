package dev.weir.metadata;

import java.util.Map;

class LineageOnSqliteTest extends LineageContract {
    LineageOnSqliteTest() {
        super(Map.of());
    }
}

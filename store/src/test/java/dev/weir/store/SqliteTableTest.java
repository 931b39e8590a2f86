package dev.weir.store;

import org.apache.hadoop.conf.Configuration;

class SqliteTableTest extends TableContract {
    @Override
    protected Configuration configuration() {
        return new Configuration();
    }
}

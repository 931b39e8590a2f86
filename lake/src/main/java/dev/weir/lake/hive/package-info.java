/** The Hive metastore, and Hive's own tables: folders of Parquet, ORC, Avro or text whose schema and partitions the metastore holds. */
@NullMarked
package dev.weir.lake.hive;

import org.jspecify.annotations.NullMarked;

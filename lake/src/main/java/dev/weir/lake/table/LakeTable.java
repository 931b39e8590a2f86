package dev.weir.lake.table;

import dev.weir.api.io.Sink;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A table of some kind, which need not exist yet. Its error messages are worded to follow "stage NAME". */
public interface LakeTable {
    TableScan scan(ReadRequest request) throws IOException;

    /** Plans a write, and gives its sink. */
    Sink write(WriteRequest request) throws IOException;

    /** A sink that can only commit, or clear away, what a dead run has staged. */
    Sink recovering();

    Description describe() throws IOException;

    /**
     * What {@code weir table show} prints.
     *
     * @param facts such as its kind and its location, in the order to show them
     */
    record Description(Map<String, Object> facts, List<TableColumn> columns) {}
}

package dev.weir.connectors.csv;

import java.io.Serializable;
import java.util.List;

/**
 * How to read one file's rows, as {@link FileStart} found it.
 *
 * @param names the columns' names, all different; none if the file has no rows
 * @param spare how many empty cells follow those in each row
 * @param dataStart the offset of the first row of data
 * @param titleRows how many rows with text in them were recognised as a title above the header
 */
record CsvLayout(CsvDialect dialect, List<String> names, int spare, long dataStart, int titleRows)
        implements Serializable {}

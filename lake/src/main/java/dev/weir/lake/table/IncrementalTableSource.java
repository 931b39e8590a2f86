package dev.weir.lake.table;

import dev.weir.api.UserException;
import dev.weir.api.io.Incremental;
import java.util.Optional;

/** A table's source whose mark holds the snapshot that it has read up to. */
public final class IncrementalTableSource extends TableSource implements Incremental {
    private static final long serialVersionUID = 1;
    private static final String HEADING = "weir table mark 1\n";

    private final String markPath;
    private final String markBefore;

    public IncrementalTableSource(TableScan scan, String markPath, String markBefore) {
        super(scan);
        this.markPath = markPath;
        this.markBefore = markBefore;
    }

    /** The {@link TableScan#version} in a mark's text, or nothing if there is no mark yet. */
    public static Optional<String> versionIn(String mark, String path) {
        if (!mark.isEmpty() && !mark.startsWith(HEADING)) {
            throw new UserException("cannot use " + path
                    + " as its mark: that file is not the mark of a table. Give `mark` another path.");
        }
        return Optional.of(mark)
                .filter(text -> !text.isEmpty())
                .map(text -> text.substring(HEADING.length()).strip());
    }

    @Override
    public String markPath() {
        return markPath;
    }

    @Override
    public String markBefore() {
        return markBefore;
    }

    @Override
    public String markAfter() {
        return HEADING + scan().version() + "\n";
    }
}

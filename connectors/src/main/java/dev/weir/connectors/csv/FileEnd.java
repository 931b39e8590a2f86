package dev.weir.connectors.csv;

import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import java.io.IOException;
import java.util.Optional;

/**
 * Keeps track of the last rows of a split, and has {@link ClosingRow} judge them if they turn out to be the last of the file.
 * This needs no second read, so it works in a compressed file too.
 */
final class FileEnd {
    /** The most note lines that may follow a row of totals. */
    private static final int MOST_NOTES = 20;

    private final FileStart start;
    private final LineOptions lines;

    /**
     * The last row that has only its first cell filled, as a note does. It is tracked separately so that it cannot hide totals above it.
     */
    private final Place lastShort = new Place();

    private final Place lastFull = new Place();

    /** A row that may not be data: the message for the user, and the row's offset. */
    record Doubt(String reason, long offset) {}

    /** Where a row lies in one of the window's arrays, which never change. Noting a row allocates nothing. */
    private static final class Place {
        private byte[] bytes = {};
        private int start;
        private int end;
        private long offset;
    }

    FileEnd(FileStart start, LineOptions lines) {
        this.start = start;
        this.lines = lines;
    }

    /** Notes a row that has the right number of cells. */
    void note(CsvScanner row) {
        Place place = row.hasOnlyFirstCell() ? lastShort : lastFull;
        if (place.bytes != row.bytes()) {
            place.bytes = row.bytes();
        }
        place.start = row.lineStart();
        place.end = row.lineEnd();
        place.offset = row.offset();
    }

    /**
     * Returns a doubt if the split's last rows end the file and look like totals or a note.
     *
     * @param rest a scanner at the end of the split, which is advanced if a row looks doubtful
     */
    Optional<Doubt> check(CsvScanner rest) throws IOException {
        if (!lines.checksBeside(lines.skipFooter())) {
            return Optional.empty();
        }
        Optional<Doubt> doubt = judge(lastFull);
        if (doubt.isEmpty() && lastShort.offset >= lastFull.offset) {
            doubt = judge(lastShort);
        }
        return doubt.isPresent() && hasOnlyNotes(rest) ? doubt : Optional.empty();
    }

    private Optional<Doubt> judge(Place place) throws IOException {
        if (place.end == place.start) {
            return Optional.empty();
        }
        Row row = Row.of(
                new Text(place.bytes, place.start, place.end - place.start),
                place.offset,
                start.layout().dialect());
        return ClosingRow.describe(row, start)
                .map(looks -> new Doubt(
                        row.shown() + " at the end of the file looks like " + looks
                                + ". Set `skip-footer` to the number of lines to leave out there, or "
                                + LineOptions.keeping("skip-footer", lines.skipFooter()) + " if it is data.",
                        place.offset));
    }

    private boolean hasOnlyNotes(CsvScanner rest) throws IOException {
        try {
            for (int notes = 0; rest.next(); ) {
                if (!rest.isBlank()
                        && ((start.fits(rest.count()) && !rest.hasOnlyFirstCell()) || ++notes > MOST_NOTES)) {
                    return false;
                }
            }
            return true;
        } catch (UserException e) {
            // The next split's reader reports a row that has no end.
            return false;
        }
    }
}

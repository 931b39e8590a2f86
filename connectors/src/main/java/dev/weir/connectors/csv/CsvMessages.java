package dev.weir.connectors.csv;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.keyed.Records;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.parse.MessageFormat;
import java.io.IOException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Messages that hold rows of CSV with no header. The schema lists their cells in order. */
public record CsvMessages(Schema schema, CsvDialect dialect, ZoneId zone) implements MessageFormat {
    @Override
    public Decoder open() {
        return (message, records) -> {
            Text text = MessageFormat.text(message);
            if (text.length() == 0) {
                throw new BadRecordException("cells", "the message is empty");
            }
            try {
                // Scan the message once without output, so that no row is added from a message that is then rejected as
                // a whole.
                for (CsvScanner trial = new CsvScanner(ByteWindow.of(text), dialect); trial.next(); ) {}
            } catch (UserException e) {
                throw new BadRecordException("quote", "a quote in the message is never closed");
            }
            for (CsvScanner scanner = new CsvScanner(ByteWindow.of(text), dialect); scanner.next(); ) {
                add(scanner, records);
            }
        };
    }

    private void add(CsvScanner row, Records records) throws IOException {
        @Nullable Object[] slots = new Object[schema.size()];
        try {
            row.requireCells(slots.length, 0, "schema");
            for (int cell = 0; cell < slots.length; cell++) {
                slots[cell] = row.text(cell).length() == 0 && !row.isQuoted(cell)
                        ? null
                        : ParseCsv.declared(row.text(cell), schema.field(cell), zone);
            }
        } catch (BadRecordException e) {
            records.reject(e, row.raw());
            return;
        }
        records.add(slots, EventMetadata.PLAIN);
    }
}

package dev.weir.connectors.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * The scanner must cut any bytes where the tokenizer does, and following the quotes line by line must find the same rows.
 * The first byte picks the dialect.
 */
public class CsvFuzzTest {
    private static final List<String> DELIMITERS = List.of(",", "\t", ";", " ", "|", ",,", "a,a", "\u00E9");

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length == 0) {
            return;
        }
        String delimiter = DELIMITERS.get(input[0] >> 2 & 7);
        CsvDialect dialect = new CsvDialect(
                delimiter,
                (input[0] & 1) == 0,
                (input[0] & 32) == 0 ? '\0' : '\\',
                (input[0] & 2) != 0 && !delimiter.equals(" "),
                (input[0] & 64) == 0 ? "" : "#",
                0,
                null);
        Text text = new Text(input, 1, input.length - 1);

        List<String> found = new ArrayList<>();
        CsvScanner scanner = new CsvScanner(ByteWindow.of(text), dialect);
        try {
            while (scanner.next()) {
                found.add(scanner.offset() + ": " + scanner.count());
                if (dialect.escape() == 0) {
                    checkCells(scanner);
                }
            }
        } catch (UserException e) {
            found.add("unclosed");
        }
        assertThat(found).isEqualTo(rowsByLine(text, dialect));
    }

    private static List<String> rowsByLine(Text text, CsvDialect dialect) throws IOException {
        List<String> rows = new ArrayList<>();
        Tokenizer tokenizer = new Tokenizer(dialect);
        for (ByteWindow window = ByteWindow.of(text); window.hasMore(); ) {
            long offset = window.offset();
            int cells = tokenizer.isAtComment(window) ? 0 : 1;
            tokenizer.start(window, QuoteState.ROW_START);
            while (cells > 0 && tokenizer.position() < window.limit()) {
                Tokenizer.Token token = tokenizer.next();
                cells += token == Tokenizer.Token.DELIMITER ? 1 : 0;
                if (token == Tokenizer.Token.ROW_END) {
                    break;
                }
            }
            QuoteState[] state = {QuoteState.ROW_START};
            do {
                tokenizer.followLine(window, state);
            } while (state[0] != QuoteState.ROW_START && window.hasMore());
            rows.add(state[0] == QuoteState.QUOTED ? "unclosed" : offset + ": " + cells);
        }
        return rows;
    }

    /** Quoted again, a cell's text is the bytes that it came from. */
    private static void checkCells(CsvScanner scanner) {
        for (int cell = 0; cell < scanner.count(); cell++) {
            Text text = scanner.text(cell);
            String read = new String(text.bytes(), text.offset(), text.length(), StandardCharsets.ISO_8859_1);
            assertThat(scanner.isQuoted(cell) ? '"' + read.replace("\"", "\"\"") + '"' : read)
                    .isEqualTo(new String(
                            scanner.bytes(),
                            scanner.start(cell),
                            scanner.end(cell) - scanner.start(cell),
                            StandardCharsets.ISO_8859_1));
        }
    }

    @Test
    void seededInputsAreCutWhereTheGrammarCutsThem() throws IOException {
        Random random = new Random(1);
        byte[] alphabet = {'a', ',', '"', '"', ' ', '\n', '\r', '\t', (byte) 0xC3, (byte) 0xA9, 0, '\\', '#'};
        for (int round = 0; round < 20_000; round++) {
            byte[] input = new byte[1 + random.nextInt(150)];
            for (int at = 0; at < input.length; at++) {
                input[at] = at == 0 ? (byte) random.nextInt(128) : alphabet[random.nextInt(alphabet.length)];
            }
            fuzzerTestOneInput(input);
        }
    }
}

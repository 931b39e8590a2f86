package dev.weir.cli;

import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonWriter;
import java.io.PrintStream;

/**
 * Where a command writes.
 *
 * @param terminal whether standard error is a terminal, and so can show a live display
 */
public record Console(PrintStream out, PrintStream err, boolean terminal) {
    /** Prints a message, which may quote data, without letting that send commands to the terminal. */
    void message(String text) {
        err.println(printable(text));
    }

    void result(String text) {
        out.println(printable(text));
    }

    /** Prints a user's own file unchanged, except on a terminal, where its control characters are replaced. */
    void verbatim(String text) {
        out.print(terminal ? printable(text.replace("\r\n", "\n").replace("\t", "    ")) : text);
    }

    /** @param value plain Java values, such as maps, lists and strings */
    void json(Object value) {
        out.println(JsonWriter.toText(JavaValues.fromJava(value)));
    }

    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n]]", "\uFFFD");
    }
}

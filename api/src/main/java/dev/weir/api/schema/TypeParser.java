package dev.weir.api.schema;

import dev.weir.api.Limits;
import dev.weir.api.UserException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Reads types such as {@code array<record<sku: string, price: decimal(9,2)>>}. */
final class TypeParser {
    private static final String TYPES = "boolean, int, long, float, double, decimal(p,s), string, bytes, date, time,"
            + " timestamp, timestamptz, array<T>, map<T>, record<name: T, ...> and any";

    private final String text;
    private int position;

    private TypeParser(String text) {
        this.text = text;
    }

    static Type parse(String text) {
        TypeParser parser = new TypeParser(text.strip());
        Type type = parser.type(0);
        if (parser.position < parser.text.length()) {
            throw parser.unknown();
        }
        return type;
    }

    private Type type(int depth) {
        if (depth > Limits.NESTING) {
            throw new UserException("a type may nest at most " + Limits.NESTING + " levels deep.");
        }
        return switch (upTo("<>(,").toLowerCase(Locale.ROOT)) {
            case "boolean", "bool" -> Type.BOOLEAN;
            case "int", "integer", "smallint", "tinyint", "int4" -> Type.INT;
            case "long", "bigint", "int8" -> Type.LONG;
            case "float", "real" -> Type.FLOAT;
            case "double", "double precision", "float8" -> Type.DOUBLE;
            case "decimal", "numeric" -> take('(') ? decimal() : Type.DECIMAL;
            case "string", "text" -> Type.STRING;
            case "varchar", "char", "character", "character varying" -> text();
            case "bytes", "binary", "blob" -> Type.BYTES;
            case "date" -> Type.DATE;
            case "time" -> Type.TIME;
            case "timestamp" -> Type.TIMESTAMP;
            case "timestamptz" -> Type.TIMESTAMPTZ;
            case "any" -> Type.ANY;
            case "null" -> Type.NULL;
            case "array" -> Type.array(element(depth));
            case "map" -> Type.map(element(depth));
            case "record" -> record(depth);
            default -> throw unknown();
        };
    }

    /** Parses the rest of a text type. A length, as in {@code varchar(20)}, is accepted and ignored. */
    private Type text() {
        if (take('(')) {
            number();
            expect(')');
        }
        return Type.STRING;
    }

    private Type decimal() {
        int precision = number();
        int scale = take(',') ? number() : 0;
        expect(')');
        if (precision < 1 || precision > Type.MAX_PRECISION || scale > precision) {
            throw new UserException("a decimal has 1 to 38 digits, and no more after the point than in all.");
        }
        return Type.decimal(precision, scale);
    }

    private Type element(int depth) {
        expect('<');
        Type element = type(depth + 1);
        expect('>');
        return element;
    }

    private Type record(int depth) {
        expect('<');
        Map<String, Type> fields = new LinkedHashMap<>();
        while (!take('>')) {
            if (!fields.isEmpty()) {
                expect(',');
            }
            boolean quoted = take('"');
            String name = quoted ? quotedName() : upTo(":<>,");
            expect(':');
            if ((name.isEmpty() && !quoted) || fields.put(name, type(depth + 1)) != null) {
                throw new UserException("each field of \"" + text + "\" needs a name of its own.");
            }
        }
        return Type.record(Schema.of(fields));
    }

    /** Reads a name up to its closing quote. Two quotes in a row stand for one quote. */
    private String quotedName() {
        int end = text.indexOf('"', position);
        while (end >= 0 && text.startsWith("\"\"", end)) {
            end = text.indexOf('"', end + 2);
        }
        if (end < 0) {
            throw unknown();
        }
        String name = text.substring(position, end).replace("\"\"", "\"");
        position = end + 1;
        return name;
    }

    private int number() {
        String digits = upTo(",)");
        if (!digits.matches("[0-9]{1,9}")) {
            throw unknown();
        }
        return Integer.parseInt(digits);
    }

    private String upTo(String stops) {
        int start = position;
        while (position < text.length() && stops.indexOf(text.charAt(position)) < 0) {
            position++;
        }
        return text.substring(start, position).strip();
    }

    private boolean take(char expected) {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
        boolean found = position < text.length() && text.charAt(position) == expected;
        position += found ? 1 : 0;
        return found;
    }

    private void expect(char expected) {
        if (!take(expected)) {
            throw unknown();
        }
    }

    private UserException unknown() {
        return new UserException("\"" + text + "\" is not a type. The types are " + TYPES + ".");
    }
}

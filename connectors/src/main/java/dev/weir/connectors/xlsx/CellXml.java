package dev.weir.connectors.xlsx;

import dev.weir.api.UserException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Writes a value as a cell. A value that a spreadsheet's numbers would change becomes text, and text is never a formula. */
final class CellXml {
    /** The workbook's cell styles. {@link #DATE}, {@link #TIMESTAMP} and {@link #TIME} are indexes into its {@code cellXfs}. */
    static final String STYLES = """
    <numFmts count="3"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/><numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/>\
    <numFmt numFmtId="166" formatCode="hh:mm:ss"/></numFmts><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>\
    <fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>\
    <borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="5"><xf numFmtId="0"/>\
    <xf numFmtId="49" applyNumberFormat="1"/><xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="165" applyNumberFormat="1"/>\
    <xf numFmtId="166" applyNumberFormat="1"/></cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>""";

    private static final int DATE = 2;
    private static final int TIMESTAMP = 3;
    private static final int TIME = 4;
    private static final int LONGEST_TEXT = 32_767;
    private static final LocalDate FIRST_DAY = LocalDate.of(1900, 3, 1);

    private CellXml() {}

    /** @throws UserException if the value's text is too long for a cell */
    static void write(@Nullable Object value, ByteWriter out) {
        if (value == null) {
            out.writeAscii("<c/>");
        } else if (value instanceof Boolean truth) {
            out.writeAscii(truth ? "<c t=\"b\"><v>1</v></c>" : "<c t=\"b\"><v>0</v></c>");
        } else if (value instanceof Number number && isExact(number)) {
            out.writeAscii("<c><v>");
            TextWriter.write(number, out);
            out.writeAscii("</v></c>");
        } else if (value instanceof LocalDate date && isInRange(date)) {
            moment(DATE, days(date), LocalTime.MIDNIGHT, out);
        } else if (value instanceof LocalDateTime timestamp
                && isInRange(timestamp.toLocalDate())
                && isInMillis(timestamp.toLocalTime())) {
            moment(TIMESTAMP, days(timestamp.toLocalDate()), timestamp.toLocalTime(), out);
        } else if (value instanceof LocalTime time && isInMillis(time)) {
            moment(TIME, 0, time, out);
        } else {
            text(TextWriter.toText(value), out);
        }
    }

    private static boolean isExact(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal.precision() <= NumberFormat.EXACT_DIGITS
                    || (decimal.scale() > 0
                            && decimal.stripTrailingZeros().precision() <= NumberFormat.EXACT_DIGITS
                            && decimal.precision() - decimal.scale() <= NumberFormat.EXACT_DIGITS);
        }
        long limit = Numbers.powerOfTen(NumberFormat.EXACT_DIGITS);
        return number instanceof Long whole ? whole > -limit && whole < limit : Double.isFinite(number.doubleValue());
    }

    private static boolean isInRange(LocalDate date) {
        return !date.isBefore(FIRST_DAY) && date.getYear() <= 9999;
    }

    private static boolean isInMillis(LocalTime time) {
        return time.toNanoOfDay() % 1_000_000 == 0;
    }

    private static long days(LocalDate date) {
        return ChronoUnit.DAYS.between(NumberFormat.EPOCH, date);
    }

    private static void moment(int style, long days, LocalTime time, ByteWriter out) {
        long millis = time.toNanoOfDay() / 1_000_000;
        out.writeAscii("<c s=\"" + style + "\"><v>");
        TextWriter.write(
                millis == 0 ? (Object) days : (Object) (days + (double) millis / NumberFormat.MILLIS_PER_DAY), out);
        out.writeAscii("</v></c>");
    }

    private static void text(Text text, ByteWriter out) {
        String content = text.toString();
        if (content.length() > LONGEST_TEXT) {
            throw new UserException("a cell of a workbook holds at most " + LONGEST_TEXT + " characters, and "
                    + Values.describe(text) + " has " + content.length() + ".");
        }
        out.writeAscii(
                content.equals(content.strip())
                        ? "<c s=\"1\" t=\"inlineStr\"><is><t>"
                        : "<c s=\"1\" t=\"inlineStr\"><is><t xml:space=\"preserve\">");
        out.write(Text.of(Escapes.add(content)));
        out.writeAscii("</t></is></c>");
    }
}

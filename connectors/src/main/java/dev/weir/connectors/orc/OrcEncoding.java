package dev.weir.connectors.orc;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Converts a Weir schema to an ORC schema, and puts values into ORC's column vectors. */
final class OrcEncoding {
    /** The attribute that marks a string column as holding a Weir type which ORC lacks. Other programs read it as a plain string. */
    static final String OWN_TYPE = "weir.type";

    private OrcEncoding() {}

    /** @param fields the schema to convert, in which every decimal has a fixed scale */
    static TypeDescription struct(Schema fields) {
        TypeDescription struct = TypeDescription.createStruct();
        fields.fields().forEach(field -> struct.addField(field.name(), type(field.type())));
        return struct;
    }

    private static TypeDescription type(Type type) {
        Type.Kind kind = Stored.isJson(type) ? Type.Kind.ANY : type.kind();
        return switch (kind) {
            case NULL, ANY, TIME ->
                TypeDescription.createString()
                        .setAttribute(OWN_TYPE, kind.name().toLowerCase(Locale.ROOT));
            case BOOLEAN -> TypeDescription.createBoolean();
            case INT -> TypeDescription.createInt();
            case LONG -> TypeDescription.createLong();
            case FLOAT -> TypeDescription.createFloat();
            case DOUBLE -> TypeDescription.createDouble();
            case DECIMAL ->
                TypeDescription.createDecimal().withScale(type.scale()).withPrecision(type.precision());
            case STRING -> TypeDescription.createString();
            case BYTES -> TypeDescription.createBinary();
            case DATE -> TypeDescription.createDate();
            case TIMESTAMP -> TypeDescription.createTimestamp();
            case TIMESTAMPTZ -> TypeDescription.createTimestampInstant();
            case ARRAY -> TypeDescription.createList(type(type.element()));
            case MAP -> TypeDescription.createMap(TypeDescription.createString(), type(type.element()));
            case RECORD -> struct(type.members());
        };
    }

    static void set(ColumnVector vector, int row, @Nullable Object value, Type type) {
        if (vector instanceof DateColumnVector dates) {
            dates.setUsingProlepticCalendar(true);
        } else if (vector instanceof TimestampColumnVector moments) {
            moments.setUsingProlepticCalendar(true).setIsUTC(true);
        }
        vector.isNull[row] = value == null;
        if (value == null) {
            vector.noNulls = false;
            return;
        }
        switch (Stored.isJson(type) ? Type.Kind.ANY : type.kind()) {
            case NULL -> throw Casts.misfit(value, type);
            case BOOLEAN -> ((LongColumnVector) vector).vector[row] = (Boolean) value ? 1 : 0;
            case INT, LONG -> ((LongColumnVector) vector).vector[row] = (Long) value;
            case FLOAT, DOUBLE -> ((DoubleColumnVector) vector).vector[row] = ((Number) value).doubleValue();
            case DECIMAL -> {
                BigDecimal scaled = Stored.scaled(value, type);
                if (vector instanceof Decimal64ColumnVector compact) {
                    compact.vector[row] = scaled.unscaledValue().longValueExact();
                } else {
                    ((DecimalColumnVector) vector).vector[row].set(HiveDecimal.create(scaled));
                }
            }
            case STRING, TIME -> text(vector, row, TextWriter.toText(value));
            case ANY -> text(vector, row, JsonWriter.toText(value));
            case BYTES -> ((BytesColumnVector) vector).setRef(row, (byte[]) value, 0, ((byte[]) value).length);
            case DATE -> ((LongColumnVector) vector).vector[row] = Stored.days(value);
            case TIMESTAMP, TIMESTAMPTZ -> moment((TimestampColumnVector) vector, row, value);
            case ARRAY -> {
                ListColumnVector lists = (ListColumnVector) vector;
                int at = reserve(lists, row, ((List<?>) value).size(), lists.child);
                for (Object element : (List<?>) value) {
                    set(lists.child, at++, element, type.element());
                }
            }
            case MAP -> {
                MapColumnVector maps = (MapColumnVector) vector;
                int at = reserve(maps, row, ((Map<?, ?>) value).size(), maps.keys, maps.values);
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                    set(maps.keys, at, Text.of(entry.getKey().toString()), Type.STRING);
                    set(maps.values, at++, entry.getValue(), type.element());
                }
            }
            case RECORD -> {
                Map<?, ?> members = Stored.members(value, type);
                for (int i = 0; i < type.members().size(); i++) {
                    Field member = type.members().field(i);
                    set(((StructColumnVector) vector).fields[i], row, members.get(member.name()), member.type());
                }
            }
        }
    }

    private static void text(ColumnVector vector, int row, Text text) {
        ((BytesColumnVector) vector).setRef(row, text.bytes(), text.offset(), text.length());
    }

    private static void moment(TimestampColumnVector vector, int row, Object value) {
        Instant instant = Moments.instant(value, ZoneOffset.UTC);
        if (instant.getEpochSecond() == -1 && instant.getNano() >= 1_000_000) {
            throw new BadRecordException(
                    "overflow",
                    Values.describe(value)
                            + " lies in the second before 1970, which the format reads back a second later");
        }
        vector.time[row] = instant.toEpochMilli();
        vector.nanos[row] = instant.getNano();
    }

    /** Makes room for a row's elements in the child vectors, and returns the index of the first. */
    private static int reserve(MultiValuedColumnVector vector, int row, int count, ColumnVector... children) {
        int first = vector.childCount;
        vector.offsets[row] = first;
        vector.lengths[row] = count;
        vector.childCount += count;
        for (ColumnVector child : children) {
            if (child.isNull.length < vector.childCount) {
                child.ensureSize(2 * vector.childCount, true);
            }
        }
        return first;
    }
}

package dev.weir.connectors.orc;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonValues;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Converts ORC's types and values to Weir's. */
final class OrcDecoding {
    private OrcDecoding() {}

    static Schema members(TypeDescription struct) {
        return new Schema(
                IntStream.range(0, struct.getChildren().size())
                        .mapToObj(i -> new Field(
                                struct.getFieldNames().get(i),
                                type(struct.getChildren().get(i))))
                        .toList(),
                Schema.Extent.CLOSED);
    }

    static Type type(TypeDescription type) {
        return switch (type.getCategory()) {
            case BOOLEAN -> Type.BOOLEAN;
            case BYTE, SHORT, INT -> Type.INT;
            case LONG -> isSparkTimestamp(type) ? Type.TIMESTAMP : Type.LONG;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case STRING, VARCHAR, CHAR ->
                switch (Objects.toString(type.getAttributeValue(OrcEncoding.OWN_TYPE), "")) {
                    case "any" -> Type.ANY;
                    case "time" -> Type.TIME;
                    case "null" -> Type.NULL;
                    default -> Type.STRING;
                };
            case DATE -> Type.DATE;
            case TIMESTAMP -> Type.TIMESTAMP;
            case TIMESTAMP_INSTANT -> Type.TIMESTAMPTZ;
            case DECIMAL -> Stored.decimalType(type.getPrecision(), type.getScale());
            case LIST -> Type.array(type(type.getChildren().get(0)));
            case MAP -> Type.map(type(type.getChildren().get(1)));
            case STRUCT -> Type.record(members(type));
            case UNION -> Type.ANY;
            default -> Type.BYTES;
        };
    }

    /** Whether a long column is Spark's timestamp with no zone, in microseconds. Spark uses ORC's own timestamp type for instants. */
    private static boolean isSparkTimestamp(TypeDescription type) {
        return "timestamp_ntz".equals(type.getAttributeValue("spark.sql.catalyst.type"));
    }

    static @Nullable Object value(ColumnVector vector, int position, TypeDescription type) {
        int row = vector.isRepeating ? 0 : position;
        if (!vector.noNulls && vector.isNull[row]) {
            return null;
        }
        return switch (type.getCategory()) {
            case BOOLEAN -> ((LongColumnVector) vector).vector[row] != 0;
            case BYTE, SHORT, INT -> ((LongColumnVector) vector).vector[row];
            case LONG -> {
                long number = ((LongColumnVector) vector).vector[row];
                yield isSparkTimestamp(type) ? Stored.moment(number, 6, false) : (Object) number;
            }
            case FLOAT -> (float) ((DoubleColumnVector) vector).vector[row];
            case DOUBLE -> ((DoubleColumnVector) vector).vector[row];
            case STRING, VARCHAR, CHAR -> {
                byte[] bytes = bytes(vector, row);
                Text text = Stored.text(bytes, 0, bytes.length);
                Type own = type(type);
                yield own.is(Type.Kind.ANY)
                        ? JsonValues.parse(text)
                        : own.is(Type.Kind.TIME) ? Casts.EXACT.cast(text, own, ZoneOffset.UTC) : text;
            }
            case DATE -> LocalDate.ofEpochDay(((LongColumnVector) vector).vector[row]);
            case TIMESTAMP, TIMESTAMP_INSTANT -> {
                TimestampColumnVector moments = (TimestampColumnVector) vector;
                // The milliseconds include the fraction, which Arrow writes as negative before 1970.
                long seconds = Math.floorDiv(moments.time[row] - moments.nanos[row] / 1_000_000, 1000);
                Instant instant = Instant.ofEpochSecond(seconds, moments.nanos[row]);
                yield type.getCategory() == TypeDescription.Category.TIMESTAMP
                        ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                        : instant;
            }
            case DECIMAL ->
                Stored.decimal(
                        vector instanceof Decimal64ColumnVector compact
                                ? BigDecimal.valueOf(compact.vector[row], type.getScale())
                                : ((DecimalColumnVector) vector)
                                        .vector[row]
                                        .getHiveDecimal()
                                        .bigDecimalValue()
                                        .setScale(type.getScale(), RoundingMode.UNNECESSARY));
            case LIST -> {
                ListColumnVector lists = (ListColumnVector) vector;
                yield elements(lists, row)
                        .mapToObj(i -> value(lists.child, i, type.getChildren().get(0)))
                        .toList();
            }
            case MAP -> {
                MapColumnVector maps = (MapColumnVector) vector;
                Map<String, @Nullable Object> map = new LinkedHashMap<>();
                elements(maps, row)
                        .forEach(i -> Stored.put(
                                map,
                                value(maps.keys, i, type.getChildren().get(0)),
                                value(maps.values, i, type.getChildren().get(1))));
                yield map;
            }
            case STRUCT -> {
                Map<String, @Nullable Object> members = new LinkedHashMap<>();
                for (int i = 0; i < type.getChildren().size(); i++) {
                    members.put(
                            type.getFieldNames().get(i),
                            value(
                                    ((StructColumnVector) vector).fields[i],
                                    row,
                                    type.getChildren().get(i)));
                }
                yield members;
            }
            case UNION -> {
                int tag = ((UnionColumnVector) vector).tags[row];
                yield value(
                        ((UnionColumnVector) vector).fields[tag],
                        row,
                        type.getChildren().get(tag));
            }
            default -> bytes(vector, row);
        };
    }

    private static IntStream elements(MultiValuedColumnVector vector, int row) {
        return IntStream.range((int) vector.offsets[row], (int) (vector.offsets[row] + vector.lengths[row]));
    }

    /** Returns a copy of a row's bytes, since the ORC library reuses its buffers. */
    private static byte[] bytes(ColumnVector vector, int row) {
        BytesColumnVector bytes = (BytesColumnVector) vector;
        return bytes.length[row] == 0
                ? new byte[0]
                : Arrays.copyOfRange(bytes.vector[row], bytes.start[row], bytes.start[row] + bytes.length[row]);
    }

    /** See {@link dev.weir.connectors.typed.TypedFormat.Reader#fieldIds}. */
    static void collectIds(TypeDescription type, List<String> path, Map<List<String>, Integer> ids) {
        Optional.ofNullable(type.getAttributeValue("iceberg.id")).ifPresent(id -> ids.put(path, Integer.valueOf(id)));
        List<String> names = switch (type.getCategory()) {
            case STRUCT -> type.getFieldNames();
            case LIST -> List.of("element");
            case MAP -> List.of("key", "value");
            default -> List.of();
        };
        for (int i = 0; i < names.size(); i++) {
            collectIds(
                    type.getChildren().get(i),
                    Stream.concat(path.stream(), Stream.of(names.get(i))).toList(),
                    ids);
        }
    }
}

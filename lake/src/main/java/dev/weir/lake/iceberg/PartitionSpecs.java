package dev.weir.lake.iceberg;

import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Schema;
import dev.weir.lake.table.Failures;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionSpec;

/** Reads a sink's {@code partition-by}, which takes Iceberg's transforms. */
final class PartitionSpecs {
    private static final Pattern TRANSFORM = Pattern.compile(
            "(?i)(year|month|day|hour|bucket|truncate)s?\\s*\\(\\s*(?:([0-9]{1,9})\\s*,\\s*)?(.*\\S)\\s*\\)");

    private PartitionSpecs() {}

    /** @param columns the schema's top-level fields */
    static PartitionSpec parse(
            List<Name> entries, org.apache.iceberg.Schema schema, Schema columns, StageContext context) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        for (Name entry : entries) {
            Matcher call = TRANSFORM.matcher(entry.text());
            boolean isCall = columns.find(entry.text()) < 0 && call.matches();
            String transform = isCall ? call.group(1).toLowerCase(Locale.ROOT) : "";
            FieldRef field = context.field(columns, new Name(isCall ? call.group(3) : entry.text(), entry.location()));
            boolean takesNumber = transform.equals("bucket") || transform.equals("truncate");
            if (field.slot() < 0) {
                continue;
            } else if (!field.path().isTopLevel() || (isCall && takesNumber != (call.group(2) != null))) {
                context.error(
                        entry.location(),
                        "can partition by a top-level field, or by year(f), month(f), day(f), hour(f), bucket(16, f) or truncate(4, f) of one.");
                continue;
            }
            try {
                add(
                        spec,
                        transform,
                        columns.field(field.slot()).name(),
                        takesNumber ? Integer.parseInt(call.group(2)) : 0);
                PartitionSpec unused = spec.build();
            } catch (IllegalArgumentException | org.apache.iceberg.exceptions.ValidationException e) {
                context.typeError(
                        entry.location(),
                        "cannot partition by " + entry.text() + ", where the field is " + field.type() + ": "
                                + Failures.reasonOf(e));
                return PartitionSpec.unpartitioned();
            }
        }
        return spec.build();
    }

    private static void add(PartitionSpec.Builder spec, String transform, String column, int number) {
        switch (transform) {
            case "year" -> spec.year(column);
            case "month" -> spec.month(column);
            case "day" -> spec.day(column);
            case "hour" -> spec.hour(column);
            case "bucket" -> spec.bucket(column, number);
            case "truncate" -> spec.truncate(column, number);
            default -> spec.identity(column);
        }
    }

    /** Returns the partition fields as they would be written in {@code partition-by}. */
    static List<String> show(PartitionSpec spec) {
        return spec.fields().stream()
                .filter(field -> !field.transform().isVoid())
                .map(field -> {
                    String column = spec.schema().findColumnName(field.sourceId());
                    String transform = field.transform().toString();
                    return field.transform().isIdentity()
                            ? column
                            : transform.endsWith("]")
                                    ? transform.replace("[", "(").replace("]", ", ") + column + ")"
                                    : transform + "(" + column + ")";
                })
                .toList();
    }
}

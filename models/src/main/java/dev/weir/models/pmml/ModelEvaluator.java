package dev.weir.models.pmml;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.ShippedFile;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pmml4s.data.DataVal;
import org.pmml4s.data.Series;
import org.pmml4s.model.Model;

/**
 * Scores records with one PMML model, converting to and from Weir's types. PMML4S returns null for anything that it cannot score, so the
 * inputs are checked first.
 */
final class ModelEvaluator {

    private final Model model;
    private final Schema inputs;
    private final Schema outputs;

    /** @throws UserException if the file holds no model that can be used */
    ModelEvaluator(ShippedFile file) throws IOException {
        java.nio.file.Path local = file.local();
        requireSize(Files.size(local));
        try {
            model = Model.fromBytes(ModelText.read(local));
            inputs = schemaOf(model.inputFields());
            outputs = schemaOf(model.outputFields());
        } catch (UserException e) {
            throw e;
        } catch (Exception e) {
            // Scala's code throws checked exceptions that it does not declare.
            throw new UserException(
                    "cannot read " + file.path() + " as PMML: "
                            + String.valueOf(Objects.requireNonNullElse(e.getCause(), e)
                                            .getMessage())
                                    .lines()
                                    .findFirst()
                                    .orElse(""),
                    e);
        }
    }

    static void requireSize(long bytes) {
        if (bytes > Pmml.MAX_BYTES) {
            throw new UserException("has a model that is larger than the limit of " + (Pmml.MAX_BYTES >> 20) + " MB.");
        }
    }

    private static Schema schemaOf(org.pmml4s.metadata.Field[] fields) {
        return new Schema(
                Stream.of(fields)
                        .map(field -> new Field(field.name(), typeOf(field)))
                        .toList(),
                Schema.Extent.CLOSED);
    }

    private static Type typeOf(org.pmml4s.metadata.Field field) {
        if (field.isDateTime()) {
            throw new UserException("has a model with the date or time \"" + field.name()
                    + "\", which its evaluator cannot take. Make that a number.");
        }
        return field.dataType() instanceof org.pmml4s.common.BooleanType$
                ? Type.BOOLEAN
                : field.dataType() instanceof org.pmml4s.common.FloatType$
                        ? Type.FLOAT
                        : field.isReal()
                                ? Type.DOUBLE
                                : field.isNumeric() ? Type.LONG : field.isString() ? Type.STRING : Type.ANY;
    }

    Schema inputs() {
        return inputs;
    }

    /** Returns the model's inputs and targets, which are the fields that it was trained on. */
    Schema fields() {
        Schema fields = inputs;
        for (org.pmml4s.metadata.Field target : model.targetFields()) {
            fields = fields.with(new Field(target.name(), target.isDateTime() ? Type.ANY : typeOf(target)));
        }
        return fields;
    }

    Schema outputs() {
        return outputs;
    }

    /**
     * Returns the model's outputs for a record.
     *
     * @param arguments the field for each of the model's inputs
     * @throws BadRecordException if a value is of another type, or the model has no result though no value is missing
     */
    @Nullable
    Object[] score(List<FieldRef> arguments, Event event) {
        // Pass the values by name. In an array, PMML4S would read a null as false, or as the least whole number.
        Map<String, Object> values = new HashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            Object value = argument(i, arguments.get(i), event);
            if (value != null) {
                values.put(inputs.field(i).name(), value);
            }
        }
        Map<String, Object> results;
        try {
            results = predict(values);
        } catch (RuntimeException e) {
            throw new BadRecordException("pmml", "the model fails on this record: " + e);
        }
        @Nullable Object[] typed = new Object[outputs.size()];
        for (int i = 0; i < typed.length; i++) {
            Object result = results.get(outputs.field(i).name());
            typed[i] = result instanceof Number number && Double.isNaN(number.doubleValue())
                    ? null
                    : Casts.EXACT.cast(
                            JavaValues.fromJava(result), outputs.field(i).type(), ZoneOffset.UTC);
        }
        if (Stream.of(typed).allMatch(Objects::isNull) && values.size() == arguments.size()) {
            throw new BadRecordException("pmml", "the model has no result for this record");
        }
        return typed;
    }

    /**
     * Returns the model's outputs by name, or an empty map if it has no result. PMML4S signals that with one shared series, which holds
     * false for a boolean and the least long for a whole number.
     */
    @SuppressWarnings("ReferenceEquality") // A real result of false is equal to that series.
    private Map<String, Object> predict(Map<String, Object> values) {
        Series results = model.predict(Series.fromMap(values, model.usedSchema()));
        return results == model.nullSeries() ? Map.of() : results.asJavaMap();
    }

    private @Nullable Object argument(int position, FieldRef field, Event event) {
        try {
            Object value = JavaValues.toJava(
                    Casts.EXACT.cast(field.get(event), inputs.field(position).type(), ZoneOffset.UTC), Object.class);
            if (value != null && isRefused(position, value)) {
                throw new BadRecordException(
                        "pmml",
                        Values.describe(field.get(event)) + " is not a valid "
                                + inputs.field(position).name() + " in the model");
            }
            return value;
        } catch (BadRecordException e) {
            throw e.inField(field.path().toString());
        }
    }

    /** Whether the model treats a value as invalid and returns no result for it. That is the default, unless the model says otherwise. */
    private boolean isRefused(int position, Object value) {
        org.pmml4s.metadata.Field input = model.inputFields()[position];
        DataVal given = DataVal.from(value);
        return !input.isMissingValue(given)
                && input.isInvalidValue(given)
                && model.miningSchema()
                        .apply(input.name())
                        .invalidValueTreatment()
                        .toString()
                        .equals("returnInvalid");
    }
}
